#include "reference/machine/timeline.h"

namespace clv::machine {

void Timeline::beginGroup(uint32_t firstWorkItem, uint32_t endOfWorkItems, unsigned subGroups) {
  groupStart_ = last() + 1;
  firstInGroup_ = firstWorkItem;
  groupFences_ = {};
  subGroupFences_.assign(subGroups, Fences{});
  ownImageFences_.assign(endOfWorkItems - firstWorkItem, 0);
}

SliceId Timeline::add(Slice slice) {
  slices_.push_back(slice);
  return now_ = last();
}

SliceId Timeline::resume(uint32_t workItem, uint32_t subGroup) { return add({workItem, subGroup}); }

SliceId Timeline::beginCopy() { return add({kPendingCopy, kPendingCopy}); }

void Timeline::fence(uint32_t flags, std::optional<uint32_t> subGroup) {
  Fences& fences = subGroup ? subGroupFences_[*subGroup] : groupFences_;
  for (unsigned bit = 0; bit < fences.size(); ++bit) {
    if ((flags >> bit & 1) != 0) fences[bit] = last();
  }
}

void Timeline::fenceOwnImages() {
  ownImageFences_[slices_[now_].actor - firstInGroup_] = now_;
  add(slices_[now_]);
}

bool Timeline::isVisibleInImage(SliceId write, const Object& image) const {
  return write == 0 || isFencedOff(write, image) ||
         (isMine(write) && write <= ownImageFences_[slices_[now_].actor - firstInGroup_]);
}

bool Timeline::isFencedOff(SliceId slice, const Object& object) const {
  if (!isInThisGroup(slice)) return false;
  const Slice& earlier = slices_[slice];
  if (earlier.actor >= kFinishedCopy) return earlier.actor == kFinishedCopy;
  const unsigned domain = object.space == ir::Space::Local ? 0 : object.image ? 2 : 1;
  if (slice <= groupFences_[domain]) return true;
  return isInThisSubGroup(slice) && slice <= subGroupFences_[earlier.subGroup][domain];
}

std::optional<GlobalId> Timeline::workItemOf(SliceId slice) const {
  const uint32_t actor = slices_[slice].actor;
  if (actor >= kFinishedCopy) return std::nullopt;
  return idOf_(actor);
}

}  // namespace clv::machine
