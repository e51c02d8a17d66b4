// Runs the work-groups of a launch one after another, and the work-items of each in turn or in warps.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "reference/machine/interpreter.h"
#include "reference/machine/rendezvous.h"
#include "reference/machine/warp.h"

namespace clv::machine {

class Scheduler {
 public:
  explicit Scheduler(LaunchState& state) : state_(state), interpreter_(state), rendezvous_(state) {}
  void run();

 private:
  GroupShape shapeOf(uint64_t turn) const;
  WorkItem workItemOf(const GroupShape& shape, uint64_t linear) const;
  void runGroups(GroupRun run);
  void runGroup(std::span<WorkItem> members);
  void keepToFocus();
  bool isTimeForWarps() const;
  // Of the members that have yet to start. Returns how many it took.
  size_t runWarp(std::span<WorkItem> members, size_t first);
  void stopTracingIfLong();
  void start(WorkItem& item);
  Workspace& takeWorkspace();
  void checkPace();

  LaunchState& state_;
  Interpreter interpreter_;
  Rendezvous rendezvous_;
  std::optional<Warp> warp_;
  unsigned briefWarps_ = 0;  // in a row, that dissolved too soon to pay
  std::vector<GroupShape> shapes_;
  std::vector<WorkItem> members_;
  std::deque<Workspace> workspaces_;
  std::vector<Workspace*> idle_;
  std::vector<Lane> arguments_;
  uint64_t workItemsToRun_ = 0, firstWorkItemSteps_ = 0;
};

}  // namespace clv::machine
