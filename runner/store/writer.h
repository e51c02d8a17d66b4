// Writes a run's folder, in constant memory: for `run`, and for any command that makes or merges results.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "runner/store/folder.h"
#include "runner/store/run.h"

namespace clv::store {

struct Checkpoint;

// Every method throws std::runtime_error if a file cannot be written. The folder must outlive the writer.
class Writer {
 public:
  // Starts afresh, in place of any earlier results: call Folder::requireNoResults() first, unless the user
  // asked to overwrite.
  Writer(const Folder& folder, Run run);
  // Goes on with an earlier run, and drops whatever follows the checkpoint.
  Writer(const Folder& folder, Run run, const Checkpoint& checkpoint);
  ~Writer();

  void add(const Record& record);
  // Makes the records so far a checkpoint. `fingerprint` stands for the input that they came from. Only a
  // run that can be resumed needs this.
  void endBatch(const std::string& fingerprint);
  // Writes each device's results.csv and failures.csv, and, given an exit code, marks the run as finished.
  void finish(std::optional<int> exitCode);

 private:
  class Files;
  std::unique_ptr<Files> files_;
};

}  // namespace clv::store
