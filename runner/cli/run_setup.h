// What `run` and `check` share: the devices, the cases, and what is expected of each device.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "runner/cli/options.h"
#include "runner/report/baseline.h"
#include "runner/report/diagnoser.h"
#include "runner/report/tally.h"
#include "runner/session/job_pool.h"

namespace clv::cli {

class RunSetup {
 public:
  // Finds what it can of the user's mistakes, and builds no kernel yet.
  explicit RunSetup(const Options& options);

  // Probes the devices. The record lacks only Clang's version.
  store::Run start();
  std::string clangVersion() const;
  const report::Expectations& expectationsOf(size_t device) const { return expectations_[device]; }
  uint64_t estimateSize() { return batches_->estimateSize(); }

  // After start(): passes over the next batch, if there is one.
  struct Skipped {
    std::string file, fingerprint;
    size_t programs;
  };
  std::optional<Skipped> skipBatch(const session::EarlierIncludes& earlier);

  using OnRecords = std::function<void(const std::vector<Record>& records, const std::string& fingerprint)>;
  // After start(). Each record has its status under the baseline, and its diagnosis. False if --max-failures
  // has stopped it.
  bool judge(const OnRecords& onRecords, const std::function<void(size_t programs)>& onBatchDone = {});

  // What the user may want to know of the inputs, a line each.
  std::string remarks() const;

 private:
  const Options& options_;
  store::Run run_;
  std::shared_ptr<planner::Cache> cache_;
  std::optional<source::Inputs> inputs_;
  std::unique_ptr<source::CaseSource> replay_;
  std::optional<source::Batches> batches_;
  std::vector<report::Expectations> expectations_;  // by device
  std::optional<session::JobPool> jobs_;
};

// On standard error, since they may be why a case now goes otherwise.
void tellOfOtherVariables(const std::vector<Device>& recorded, const std::vector<Device>& present);
// Likewise. A run may be someone else's, so the launcher that it recorded is never started.
void tellOfMissingLauncher(const std::vector<Device>& recorded, const DeviceChoice& choice);

// Throws if one is missing, which would otherwise be an error for each case.
void requireToolsOf(Route route, const std::vector<Device>& devices);

// As run.json has them.
store::RunOptions runOptionsOf(const Options& options);

// `run --list --replay`.
int listRecordedCases(const Options& options);

// Says on standard error why the exit code is not 0, and returns it.
int conclude(const report::Tally& tally);

}  // namespace clv::cli
