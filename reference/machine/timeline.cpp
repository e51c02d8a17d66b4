#include "reference/machine/timeline.h"

namespace clv::machine {

void Timeline::beginGroup(unsigned subGroups) {
  groupStart_ = now() + 1;
  groupFences_ = {};
  subGroupFences_.assign(subGroups, Fences{});
}

uint32_t Timeline::addWorkItem(const GlobalId& id) {
  workItems_.push_back(id);
  ownImageFences_.push_back(0);
  return static_cast<uint32_t>(workItems_.size() - 1);
}

void Timeline::resume(uint32_t workItem, uint32_t subGroup) { slices_.push_back({workItem, subGroup}); }

SliceId Timeline::beginCopy() {
  slices_.push_back({kPendingCopy, kPendingCopy});
  return now();
}

void Timeline::fence(uint32_t flags, std::optional<uint32_t> subGroup) {
  Fences& fences = subGroup ? subGroupFences_[*subGroup] : groupFences_;
  for (unsigned bit = 0; bit < fences.size(); ++bit) {
    if ((flags >> bit & 1) != 0) fences[bit] = now();
  }
}

void Timeline::fenceOwnImages() {
  const Slice running = slices_.back();
  ownImageFences_[running.actor] = now();
  slices_.push_back(running);
}

bool Timeline::isVisibleInImage(SliceId write, const Object& image) const {
  return write == 0 || isFencedOff(write, image) ||
         (isMine(write) && write <= ownImageFences_[slices_.back().actor]);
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
  return workItems_[actor];
}

}  // namespace clv::machine
