// A unit of work, with what a run must know to record it or to repeat it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runner/base/process/scratch.h"
#include "runner/model/record.h"
#include "runner/source/unit.h"

namespace clv::session {

// A case as an earlier run launched it.
struct RecordedCase {
  std::string id, kernel;
  uint64_t seed = 0;
  std::vector<LaunchSpec> trials;
  std::string inputsHash;
  bool skipped = false, onlyWhenTimed = false;
};

struct Task {
  source::WorkUnit unit;
  // What the records get. Null for a unit with a problem, or with members, which have one each.
  std::shared_ptr<const Program> program;

  // The rest is for replays.
  std::vector<RecordedCase> recorded;  // these are the cases
  std::vector<size_t> devices;         // none means all
  std::shared_ptr<process::ScratchFolder> restoredFiles;
};

// Tasks in a fixed order, made as they are asked for.
class TaskSource {
 public:
  virtual ~TaskSource() = default;
  virtual std::optional<Task> next() = 0;
  // About how many there are in all. Called before next(), if at all.
  virtual uint64_t estimateSize() = 0;
};

// The shard's part of `units`, which must outlive the result.
std::unique_ptr<TaskSource> tasksOf(source::UnitSource& units, Shard shard = {});

// Depends on nothing but the id and the number of shards.
bool isInShard(const std::string& id, Shard shard);

// Changes with anything in the task that could change its records.
std::string fingerprintOf(const Task& task);

}  // namespace clv::session
