#include "runner/cli/run_writer.h"

#include <cstdlib>
#include <stdexcept>
#include <utility>

#include "runner/base/process/interrupt.h"
#include "runner/store/journal.h"
#include "runner/store/json.h"
#include "runner/store/reader.h"

namespace clv::cli {
namespace {

session::EarlierIncludes includesOfRun(const std::string& folder) {
  session::EarlierIncludes includes;
  try {
    for (store::Reader reader(folder); const std::optional<Record> record = reader.next();)
      includes.add(*record);
  } catch (const std::runtime_error&) {
    // What follows the damage will be judged again.
  }
  return includes;
}

}  // namespace

void RunWriter::open() {
  if (!writer_) writer_.emplace(folder_, run_);
}

uint64_t RunWriter::resume(RunSetup& setup) {
  const store::Run earlier = store::readRun(folder_.path());
  if (const std::optional<std::string> difference = store::firstDifference(earlier, run_))
    refuse(*difference);
  const session::EarlierIncludes includes = includesOfRun(folder_.path());
  uint64_t done = 0;
  const store::Checkpoint checkpoint = store::findCheckpoint(folder_, [&](const std::string& recorded) {
    process::throwIfInterrupted();
    std::string file = "their end";
    for (uint64_t left = std::strtoull(recorded.c_str(), nullptr, 10); left > 0; --left) {
      const std::optional<RunSetup::Skipped> batch = setup.skipBatch(includes);
      if (!batch) break;
      file = batch->file;
      done += batch->programs;
      countBatch(batch->fingerprint);
    }
    if (takeBatches() != recorded) refuse("the inputs have changed, at or before " + file);
  });
  wasFinished_ = earlier.finished && checkpoint.isEnd;
  if (!wasFinished_) {
    writer_.emplace(folder_, run_, checkpoint);
  } else if (const std::optional<RunSetup::Skipped> batch = setup.skipBatch(includes)) {
    refuse("it is finished, and the inputs have changed since, at " + batch->file);
  }
  return done;
}

void RunWriter::add(const std::vector<Record>& records, const std::string& fingerprint) {
  countBatch(fingerprint);
  if (records.empty()) return;
  open();
  for (const Record& record : records) writer_->add(record);
  writer_->endBatch(takeBatches());
}

void RunWriter::finish(std::optional<int> exitCode) {
  if (wasFinished_) return;
  open();
  if (batches_ > 0) writer_->endBatch(takeBatches());
  writer_->finish(exitCode);
}

void RunWriter::countBatch(const std::string& fingerprint) {
  fingerprints_.add(fingerprint);
  ++batches_;
}

std::string RunWriter::takeBatches() {
  return std::to_string(std::exchange(batches_, 0)) + ":" + fingerprints_.take();
}

void RunWriter::refuse(const std::string& why) const {
  throw std::runtime_error(
      "cannot resume " + folder_.path() + ": " + why +
      ". Repeat the first command on the same inputs, or start anew with --overwrite in place "
      "of --resume.");
}

}  // namespace clv::cli
