// One unit on one device: read it, build it, launch each kernel, and try each fault again.
#pragma once

#include <vector>

#include "runner/device/driver.h"
#include "runner/oracle/oracle.h"
#include "runner/pipeline/plan_store.h"
#include "runner/pipeline/settings.h"
#include "runner/pipeline/target.h"
#include "runner/pipeline/task.h"

namespace clv::pipeline {

struct Bench {
  const Settings& settings;
  Target& target;
  device::Driver& driver;
  oracle::Oracle& oracle;
  PlanStore& plans;
  bool keepEveryPlan = false;  // a like device follows
};

// A record for each selected case, with its status before any baseline. Whatever goes wrong is a verdict too,
// save process::Interrupted and a full disk.
std::vector<store::Record> runUnit(const Task& task, const Bench& bench);

}  // namespace clv::pipeline
