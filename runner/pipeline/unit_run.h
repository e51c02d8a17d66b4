// One unit on one device: read it, build it, launch each kernel, and try each fault again.
#pragma once

#include <vector>

#include "runner/dataset/unit.h"
#include "runner/device/driver.h"
#include "runner/judge/verdict.h"
#include "runner/oracle/oracle.h"
#include "runner/pipeline/plan_store.h"
#include "runner/pipeline/settings.h"
#include "runner/pipeline/target.h"

namespace clv::pipeline {

struct Bench {
  const Settings& settings;
  Target& target;
  device::Driver& driver;
  oracle::Oracle& oracle;
  PlanStore& plans;
  bool keepEveryPlan = false;  // a like device follows
};

// A result for each selected case. Whatever goes wrong is a result too, save process::Interrupted.
std::vector<judge::Result> runUnit(const dataset::WorkUnit& unit, const Bench& bench);

}  // namespace clv::pipeline
