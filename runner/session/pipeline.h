// Runs every unit on every device, several units at a time.
#pragma once

#include <functional>
#include <vector>

#include "runner/device/devices.h"
#include "runner/device/driver.h"
#include "runner/session/settings.h"
#include "runner/session/task.h"

namespace clv::session {

// Called by one thread at a time. If one throws, the run stops.
struct Listener {
  // As soon as it is. May be empty.
  std::function<void()> onTaskDone;
  // A task's records, in the order of the tasks whatever the jobs, with fingerprintOf() the task.
  std::function<void(std::vector<Record>& records, const std::string& fingerprint)> onRecords;
};

class Pipeline {
 public:
  // Probes each device, which completes its profile.
  Pipeline(std::vector<Device> devices, Settings settings);

  const std::vector<Device>& devices() const { return devices_; }
  // Once only, and on the thread that made the pipeline.
  void run(TaskSource& source, const Listener& listener);

 private:
  std::vector<device::Driver> newDrivers() const;

  std::vector<Device> devices_;
  Settings settings_;
  std::vector<device::Driver> warmDrivers_;  // from the probes, for the first job
};

}  // namespace clv::session
