// What happens before what. Time is cut into slices, in each of which one work-item or one async copy runs.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "reference/machine/finding.h"
#include "reference/machine/object.h"

namespace clv::machine {

using SliceId = uint32_t;  // 0 is "before the launch"

class Timeline {
 public:
  // Work-items are numbered from 0, a group after the other. `idOf` tells which one a number stands for.
  void begin(std::function<GlobalId(uint32_t)> idOf) { idOf_ = std::move(idOf); }
  void beginGroup(uint32_t firstWorkItem, uint32_t endOfWorkItems, unsigned subGroups);
  SliceId resume(uint32_t workItem, uint32_t subGroup);
  // Work-items in lock-step take turns within their slices.
  void returnTo(SliceId slice) { now_ = slice; }
  SliceId beginCopy();
  void finishCopy(SliceId copy) { slices_[copy].actor = kFinishedCopy; }
  // `flags` are those of a barrier. With no sub-group, it is the work-group's.
  void fence(uint32_t flags, std::optional<uint32_t> subGroup);

  void fenceOwnImages();

  SliceId now() const { return now_; }
  bool happensBeforeNow(SliceId slice, const Object& object) const {
    return slice == 0 || slice == now() || isMine(slice) || isFencedOff(slice, object);
  }
  // A work-item sees its own write to an image only after a fence.
  bool isVisibleInImage(SliceId write, const Object& image) const;
  // Ordered before the present slice by more than program order.
  bool isFencedOff(SliceId slice, const Object& object) const;
  bool isBehindLocalFence(SliceId slice) const {
    return isInThisGroup(slice) && slice <= groupFences_[0] && slices_[slice].actor < kFinishedCopy;
  }
  bool isInThisGroup(SliceId slice) const { return slice >= groupStart_; }
  bool isInThisSubGroup(SliceId slice) const {
    return isInThisGroup(slice) && slices_[slice].subGroup == slices_[now_].subGroup;
  }
  // Nothing for an async copy.
  std::optional<GlobalId> workItemOf(SliceId slice) const;

 private:
  static constexpr uint32_t kFinishedCopy = ~uint32_t{0} - 1, kPendingCopy = ~uint32_t{0};
  struct Slice {
    uint32_t actor = 0;
    uint32_t subGroup = 0;
  };
  using Fences = std::array<SliceId, 3>;  // the last slice before a local, a global and an image fence

  SliceId last() const { return static_cast<SliceId>(slices_.size() - 1); }
  SliceId add(Slice slice);
  bool isMine(SliceId slice) const {
    return slices_[slice].actor == slices_[now_].actor && slices_[slice].actor < kFinishedCopy;
  }

  std::vector<Slice> slices_{Slice{}};
  SliceId now_ = 0;
  std::function<GlobalId(uint32_t)> idOf_;
  uint32_t firstInGroup_ = 0;
  std::vector<SliceId> ownImageFences_;  // by member of the group
  SliceId groupStart_ = 1;
  Fences groupFences_{};
  std::vector<Fences> subGroupFences_;
};

}  // namespace clv::machine
