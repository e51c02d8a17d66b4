#include "runner/session/replay.h"

#include <algorithm>
#include <utility>

#include "reference/plan/directives.h"
#include "runner/base/text.h"
#include "runner/model/wording.h"
#include "runner/session/includes.h"
#include "runner/session/sharing.h"
#include "runner/store/disk_map.h"
#include "runner/store/pairing.h"
#include "runner/store/reader.h"

namespace clv::session {
namespace {

source::InputProblem problemOf(const Result& result) {
  using enum source::InputProblem::Kind;
  switch (result.outcome.verdict) {
    case Verdict::Invalid: return {NotAProgram, reasonOf(result.outcome)};
    case Verdict::Unsupported: return {OverLimit, reasonOf(result.outcome)};
    case Verdict::Error: return {Unreadable, reasonOf(result.outcome)};
    default: throw std::runtime_error("the source of " + result.id + " was not recorded; run it anew");
  }
}

void addCase(Task& task, const Record& record) {
  const Result& result = record.result;
  const Trace& trace = result.outcome.trace;
  task.recorded.push_back({result.id, result.kernel, record.seed, trace.trials, trace.inputsHash,
                           result.outcome.because<LeftOut>() != nullptr, trace.onlyWhenTimed});
  task.unit.specs[result.kernel] = record.specs;
}

class Replay final : public TaskSource {
 public:
  Replay(ReplayRequest request, const std::vector<Device>& devices)
      : request_(std::move(request)),
        reader_(request_.folder),
        partners_(store::pairDevices(reader_.run().devices, devices)) {
    if (!reader_.hasPrograms())
      throw std::runtime_error("cannot replay " + request_.folder + ": it has no cases.jsonl; run it anew");
    for (size_t device = 0; device < std::max<size_t>(devices.size(), 1); ++device) {
      if (std::find(partners_.begin(), partners_.end(), device) == partners_.end())
        strangers_.push_back(device);
    }
    advance();
  }

  std::optional<Task> next() override {
    if (!ahead_) return std::nullopt;
    const Record first = std::move(*ahead_);
    Task task = taskOf(first);
    task.devices = aheadDevices_;
    while (advance() && task.program && ahead_->program == task.program && aheadDevices_ == task.devices &&
           ahead_->result.file == first.result.file && !task.unit.specs.contains(ahead_->result.kernel))
      addCase(task, *ahead_);
    return task;
  }

  uint64_t estimateSize() override {
    uint64_t count = 0;
    store::Reader reader(request_.folder, store::Reader::Programs::Leave);
    while (const std::optional<Record> record = reader.next()) count += isWanted(record->result) ? 1 : 0;
    return count;
  }

 private:
  bool isWanted(const Result& result) const {
    return (!request_.failedOnly || isDriverFault(result.outcome.verdict)) &&
           request_.selection.matches(result.id) && isInShard(result.id, request_.shard);
  }

  // To the next record that some device repeats.
  bool advance() {
    while ((ahead_ = reader_.next())) {
      const Result& result = ahead_->result;
      if (!isWanted(result)) continue;
      aheadDevices_.clear();
      if (!strangers_.empty() && givenToStrangers_.insert(result.id)) aheadDevices_ = strangers_;
      if (const std::optional<size_t> partner = partners_[result.device]) aheadDevices_.push_back(*partner);
      if (!aheadDevices_.empty()) return true;
    }
    return false;
  }

  ReplayRequest request_;
  store::Reader reader_;
  std::vector<std::optional<size_t>> partners_;  // by recorded device
  std::vector<size_t> strangers_;
  store::DiskMap givenToStrangers_;
  std::optional<Record> ahead_;
  std::vector<size_t> aheadDevices_;
};

}  // namespace

Task taskOf(const Record& record) {
  const Result& result = record.result;
  Task task{.unit = {.id = result.id, .file = result.file}};
  addCase(task, record);
  source::WorkUnit& unit = task.unit;
  if (!record.program) {
    if (!task.recorded.front().skipped && !result.outcome.trace.onlyWhenTimed)
      unit.problem = problemOf(result);
    return task;
  }
  const Program& program = *record.program;
  unit.path = program.path;
  unit.source = program.source;
  unit.options = program.options;
  unit.features = program.features;
  if (program.generated) {
    unit.members = {{result.id, result.kernel, program.source}};
    return task;
  }
  task.program = record.program;
  if (!program.directory.empty()) {
    task.restoredFiles = std::make_shared<process::ScratchFolder>();
    restoreIncludes(program, task.restoredFiles->path(), unit);
  }
  return task;
}

std::unique_ptr<TaskSource> openReplay(const ReplayRequest& request, const std::vector<Device>& devices) {
  auto tasks = std::make_unique<Replay>(request, devices);
  // A fault was confirmed in a program of its own, so that is where to look for it again.
  if (request.failedOnly) return tasks;
  return shareProgramsAmong(std::move(tasks));
}

}  // namespace clv::session
