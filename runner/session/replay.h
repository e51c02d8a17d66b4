// From the records of an earlier run back to work.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runner/model/device.h"
#include "runner/session/task.h"

namespace clv::session {

constexpr const char* kRepeatWithBench = "only `clverdict bench --filter` with its id can repeat this";

// The record's case alone. Its unit has the source, options and specs, and finds its includes for as long as
// the task lives. Throws std::runtime_error for a record that should have a program and has none.
Task taskOf(const Record& record);

struct ReplayRequest {
  std::string folder;
  bool failedOnly = false;
  source::Selection selection;
  Shard shard;
};

// A device repeats the cases of the recorded device that it pairs with. One that pairs with none repeats each
// case of any device once, and so does an empty list of devices.
std::unique_ptr<TaskSource> openReplay(const ReplayRequest& request, const std::vector<Device>& devices);

}  // namespace clv::session
