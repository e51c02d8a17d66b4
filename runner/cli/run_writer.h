// Brings a run's records to its folder, from the start or from where an earlier attempt stopped.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/base/digest.h"
#include "runner/cli/run_setup.h"
#include "runner/store/writer.h"

namespace clv::cli {

class RunWriter {
 public:
  RunWriter(const store::Folder& folder, store::Run run) : folder_(folder), run_(std::move(run)) {}

  // Replaces what the folder holds. The first record does so too.
  void open();
  // Passes over the batches that the folder has, and counts their programs. Throws std::runtime_error, with
  // nothing changed, if the folder is of other options, devices or inputs.
  uint64_t resume(RunSetup& setup);
  // Whether resume() found nothing left to do or to write.
  bool wasFinished() const { return wasFinished_; }

  void add(const std::vector<Record>& records, const std::string& fingerprint);
  // With no exit code, the run can be resumed.
  void finish(std::optional<int> exitCode);

 private:
  void countBatch(const std::string& fingerprint);
  // "COUNT:HASH" of the batches since the last call. A batch without records waits for the next one's
  // checkpoint.
  std::string takeBatches();
  [[noreturn]] void refuse(const std::string& why) const;

  const store::Folder& folder_;
  store::Run run_;
  std::optional<store::Writer> writer_;
  Digest fingerprints_;
  uint64_t batches_ = 0;
  bool wasFinished_ = false;
};

}  // namespace clv::cli
