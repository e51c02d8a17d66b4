#include "runner/cli/recording.h"

#include <cstdlib>
#include <stdexcept>
#include <utility>

#include "runner/process/interrupt.h"
#include "runner/store/journal.h"
#include "runner/store/json.h"
#include "runner/store/reader.h"

namespace clv::cli {

void Recording::open() {
  if (!writer_) writer_.emplace(folder_, run_);
}

uint64_t Recording::resume(pipeline::TaskSource& tasks) {
  const store::Run earlier = store::readRun(folder_.path());
  if (const std::optional<std::string> difference = store::firstDifference(earlier, run_))
    refuse(*difference);
  uint64_t done = 0;
  const store::Checkpoint checkpoint = store::findCheckpoint(folder_, [&](const std::string& recorded) {
    process::throwIfInterrupted();
    std::string file = "their end";
    for (uint64_t left = std::strtoull(recorded.c_str(), nullptr, 10); left > 0; --left) {
      const std::optional<pipeline::Task> task = tasks.next();
      if (!task) break;
      file = task->unit.file;
      countTask(pipeline::fingerprintOf(*task));
    }
    done += tasks_;
    if (takeTasks() != recorded) refuse("the inputs have changed, at or before " + file);
  });
  wasFinished_ = earlier.finished && checkpoint.isEnd;
  if (!wasFinished_) {
    writer_.emplace(folder_, run_, checkpoint);
  } else if (const std::optional<pipeline::Task> task = tasks.next()) {
    refuse("it is finished, and the inputs have changed since, at " + task->unit.file);
  }
  return done;
}

void Recording::add(const std::vector<store::Record>& records, const std::string& fingerprint) {
  countTask(fingerprint);
  if (records.empty()) return;
  open();
  for (const store::Record& record : records) writer_->add(record);
  writer_->endUnit(takeTasks());
}

void Recording::finish(int exitCode) {
  if (wasFinished_) return;
  open();
  if (tasks_ > 0) writer_->endUnit(takeTasks());
  writer_->finish(exitCode);
}

void Recording::countTask(const std::string& fingerprint) {
  fingerprints_.add(fingerprint);
  ++tasks_;
}

std::string Recording::takeTasks() {
  return std::to_string(std::exchange(tasks_, 0)) + ":" + fingerprints_.take();
}

void Recording::refuse(const std::string& why) const {
  throw std::runtime_error(
      "cannot resume " + folder_.path() + ": " + why +
      ". Repeat the first command on the same inputs, or start anew with --overwrite in place "
      "of --resume.");
}

}  // namespace clv::cli
