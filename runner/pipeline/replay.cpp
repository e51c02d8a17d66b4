#include "runner/pipeline/replay.h"

#include <algorithm>
#include <utility>

#include "runner/launch/directives.h"
#include "runner/pipeline/includes.h"
#include "runner/pipeline/sharing.h"
#include "runner/store/disk_map.h"
#include "runner/store/pairing.h"
#include "runner/store/reader.h"
#include "runner/text/text.h"

namespace clv::pipeline {
namespace {

dataset::InputProblem problemOf(const judge::Result& result) {
  using enum dataset::InputProblem::Kind;
  switch (result.outcome.verdict) {
    case judge::Verdict::Invalid: return {NotAProgram, result.outcome.reason};
    case judge::Verdict::Unsupported: return {OverLimit, result.outcome.reason};
    case judge::Verdict::Error: return {Unreadable, result.outcome.reason};
    default: throw std::runtime_error("the source of " + result.id + " was not recorded; run it anew");
  }
}

void addCase(Task& task, const store::Record& record) {
  const judge::Result& result = record.result;
  const judge::Trace& trace = result.outcome.trace;
  task.recorded.push_back({result.id, result.kernel, record.seed, trace.trials, trace.inputsHash,
                           result.outcome.reason == kSkippedOnRequest});
  task.unit.pins[result.kernel] = parsePins(record.pins);
}

class Replay final : public TaskSource {
 public:
  Replay(ReplayRequest request, const std::vector<device::Device>& devices)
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
    const store::Record first = std::move(*ahead_);
    Task task = taskOf(first);
    task.devices = aheadDevices_;
    while (advance() && task.program && ahead_->program == task.program && aheadDevices_ == task.devices &&
           ahead_->result.file == first.result.file && !task.unit.pins.contains(ahead_->result.kernel))
      addCase(task, *ahead_);
    return task;
  }

  uint64_t estimateSize() override {
    uint64_t count = 0;
    store::Reader reader(request_.folder, store::Reader::Programs::Leave);
    while (const std::optional<store::Record> record = reader.next())
      count += isWanted(record->result) ? 1 : 0;
    return count;
  }

 private:
  bool isWanted(const judge::Result& result) const {
    return (!request_.failedOnly || judge::isDriverFault(result.outcome.verdict)) &&
           request_.selection.matches(result.id) && isInShard(result.id, request_.shard);
  }

  // To the next record that some device repeats.
  bool advance() {
    while ((ahead_ = reader_.next())) {
      const judge::Result& result = ahead_->result;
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
  std::optional<store::Record> ahead_;
  std::vector<size_t> aheadDevices_;
};

}  // namespace

std::vector<launch::LaunchPin> parsePins(const std::vector<std::string>& launches) {
  launch::Directives parsed = launch::parseDirectives(text::join(launches, "\n"), "cases.jsonl");
  if (parsed.launches.empty()) return {};
  return std::move(parsed.launches.begin()->second);
}

Task taskOf(const store::Record& record) {
  const judge::Result& result = record.result;
  Task task{.unit = {.id = result.id, .file = result.file}};
  addCase(task, record);
  dataset::WorkUnit& unit = task.unit;
  if (!record.program) {
    if (!task.recorded.front().skipped && result.outcome.trace.inputsHash != kOnlyWhenTimed)
      unit.problem = problemOf(result);
    return task;
  }
  const store::Program& program = *record.program;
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

std::unique_ptr<TaskSource> openReplay(const ReplayRequest& request,
                                       const std::vector<device::Device>& devices) {
  auto tasks = std::make_unique<Replay>(request, devices);
  // A fault was confirmed in a program of its own, so that is where to look for it again.
  if (request.failedOnly) return tasks;
  return shareProgramsAmong(std::move(tasks));
}

}  // namespace clv::pipeline
