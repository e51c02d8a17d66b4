// The operations that the work-items of a group do together: barriers, collectives and async copies.
#pragma once

#include <span>
#include <vector>

#include "reference/machine/launch_state.h"
#include "reference/machine/work_item.h"

namespace clv::machine {

class Rendezvous {
 public:
  explicit Rendezvous(LaunchState& state) : state_(state) {}

  // When none of `group` is Ready, and some are Waiting: does what they wait for, and makes them Ready.
  void release(std::span<WorkItem> group);
  // When all of the group have finished.
  void endGroup();

 private:
  struct PendingCopy {
    uint64_t event;
    SliceId slice;
    LocationId location;
  };

  void meet(std::span<WorkItem> members, const WorkItem& leader);
  void fence(std::span<WorkItem> members, const ir::Instruction& instruction);
  void evaluateCollective(std::span<WorkItem> members, const WorkItem& leader);
  void copyAsync(std::span<WorkItem> members, const ir::Instruction& instruction);
  void waitForEvents(std::span<WorkItem> members, const ir::Instruction& instruction);
  // The value of `operand`, which must be the same in all members.
  Lane uniform(std::span<WorkItem> members, ir::Operand operand, const char* what) const;

  LaunchState& state_;
  std::vector<PendingCopy> pending_;
  uint64_t lastEvent_ = 0;
};

}  // namespace clv::machine
