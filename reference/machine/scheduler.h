// Runs the work-groups of a launch one after another, and the work-items of each in turn.
#pragma once

#include <deque>
#include <vector>

#include "reference/machine/interpreter.h"
#include "reference/machine/rendezvous.h"

namespace clv::machine {

class Scheduler {
 public:
  explicit Scheduler(LaunchState& state) : state_(state), interpreter_(state), rendezvous_(state) {}
  void run();

 private:
  void runGroup(const GroupShape& shape);
  std::vector<WorkItem> membersOf(const GroupShape& shape);
  void start(WorkItem& item);
  Workspace& takeWorkspace();
  void checkPace();

  LaunchState& state_;
  Interpreter interpreter_;
  Rendezvous rendezvous_;
  std::deque<Workspace> workspaces_;
  std::vector<Workspace*> idle_;
  std::vector<Lane> arguments_;
  uint64_t firstWorkItemSteps_ = 0;
};

}  // namespace clv::machine
