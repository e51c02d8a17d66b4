// What `run` and `check` share: the devices, the tasks, and what is expected of each device.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "runner/cli/options.h"
#include "runner/report/baseline.h"
#include "runner/report/tally.h"
#include "runner/session/pipeline.h"

namespace clv::cli {

class RunSetup {
 public:
  // Finds what it can of the user's mistakes, and builds no kernel yet.
  explicit RunSetup(const Options& options);

  // Probes the devices. The record lacks only Clang's version.
  store::Run start();
  std::string clangVersion() const;
  session::TaskSource& tasks() { return *tasks_; }
  // After start(). The listener gets each record with its status under the baseline.
  void judge(const session::Listener& listener);

  // What the user may want to know of the inputs, a line each.
  std::string remarks() const;

 private:
  const Options& options_;
  store::Run run_;
  std::shared_ptr<planner::Cache> cache_;
  std::optional<source::Inputs> inputs_;
  std::unique_ptr<session::TaskSource> tasks_;
  std::vector<report::Expectations> expectations_;  // by device
  std::optional<session::Pipeline> pipeline_;
};

// As run.json has them.
store::RunOptions runOptionsOf(const Options& options);

// `run --list --replay`.
int listRecordedCases(const Options& options);

// Says on standard error why the exit code is not 0, and returns it.
int conclude(const report::Tally& tally);

}  // namespace clv::cli
