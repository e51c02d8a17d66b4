// One unit on one device: read it, build it, launch each kernel, and try each fault again.
#pragma once

#include <vector>

#include "runner/device/driver.h"
#include "runner/planner/planner.h"
#include "runner/session/plan_store.h"
#include "runner/session/settings.h"
#include "runner/session/target.h"
#include "runner/session/task.h"

namespace clv::session {

struct Bench {
  const Settings& settings;
  Target& target;
  device::Driver& driver;
  planner::Planner& planner;
  PlanStore& plans;
  bool keepEveryPlan = false;  // a like device follows
};

// A record for each selected case, with its status before any baseline. Whatever goes wrong is a verdict too,
// save process::Interrupted and a full disk.
std::vector<Record> runUnit(const Task& task, const Bench& bench);

}  // namespace clv::session
