#include "runner/session/task.h"

#include <algorithm>
#include <stdexcept>

#include "reference/plan/directives.h"
#include "runner/base/digest.h"
#include "runner/session/includes.h"
#include "runner/session/sharing.h"

namespace clv::session {
namespace {

class InputTasks final : public TaskSource {
 public:
  InputTasks(source::UnitSource& units, Shard shard) : units_(units), shard_(shard) {}

  std::optional<Task> next() override {
    while (std::optional<source::WorkUnit> unit = units_.next()) {
      anyShardHasWork_ = true;
      if (!keepOwnPart(*unit)) continue;
      Task task{std::move(*unit)};
      if (!task.unit.problem && task.unit.members.empty())
        task.program = std::make_shared<Program>(programOf(task.unit));
      return task;
    }
    // A shard may be empty, so a mistyped filter would otherwise pass in each of them.
    if (shard_.count > 1 && !anyShardHasWork_)
      throw std::runtime_error("no case was selected, in any shard; check PATH and --filter");
    return std::nullopt;
  }

  uint64_t estimateSize() override { return (units_.estimateSize() + shard_.count - 1) / shard_.count; }

 private:
  // Without the source of the members that go: shareProgramsAmong() writes it anew.
  bool keepOwnPart(source::WorkUnit& unit) const {
    if (unit.members.empty()) return isInShard(source::caseId(unit, ""), shard_);
    std::erase_if(unit.members, [&](const source::Member& member) { return !isInShard(member.id, shard_); });
    return !unit.members.empty();
  }

  source::UnitSource& units_;
  Shard shard_;
  bool anyShardHasWork_ = false;
};

// From 0. Ids that differ only in their last number are dealt out in turn, `count` at a time. Each such round
// starts at a shard of its own, so that numbers with a common factor spread out too.
uint64_t shardOf(std::string id, uint64_t count) {
  constexpr size_t kMostDigits = 9;
  constexpr const char* kDigits = "0123456789";
  uint64_t number = 0;
  if (const size_t end = id.find_last_of(kDigits) + 1; end > 0) {
    const size_t size = std::min(end - (id.find_last_not_of(kDigits, end - 1) + 1), kMostDigits);
    number = std::stoull(id.substr(end - size, size));
    id.replace(end - size, size, std::to_string(number / count));
  }
  return (std::stoull(hashOf(id), nullptr, 16) % count + number) % count;
}

void addAll(Digest& digest, const std::vector<std::string>& fields) {
  digest.add(fields.size());
  for (const std::string& field : fields) digest.add(field);
}

}  // namespace

std::unique_ptr<TaskSource> tasksOf(source::UnitSource& units, Shard shard) {
  auto tasks = std::make_unique<InputTasks>(units, shard);
  if (shard.count == 1) return tasks;
  return shareProgramsAmong(std::move(tasks));
}

bool isInShard(const std::string& id, Shard shard) {
  return shard.count == 1 || shardOf(id, shard.count) == shard.index - 1;
}

std::string fingerprintOf(const Task& task) {
  const source::WorkUnit& unit = task.unit;
  Digest digest;
  addAll(digest, {unit.id, unit.variant, unit.file, unit.problem ? unit.problem->reason : ""});
  digest.add(unit.source);
  addAll(digest, task.program ? task.program->options : unit.options);
  addAll(digest, unit.features);
  for (const auto& [kernel, specs] : unit.specs) {
    for (const LaunchSpec& spec : specs) addAll(digest, {kernel, formatSpec(spec)});
  }
  for (const source::Member& member : unit.members) digest.add(member.id);
  for (const RecordedCase& each : task.recorded) addAll(digest, {each.id, each.inputsHash});
  if (task.program) {
    for (const auto& [path, bytes] : task.program->includes) digest.add(bytes);
  }
  return digest.take();
}

}  // namespace clv::session
