// Runs every unit on every device, several units at a time.
#pragma once

#include <functional>
#include <vector>

#include "runner/device/devices.h"
#include "runner/device/driver.h"
#include "runner/pipeline/settings.h"
#include "runner/pipeline/task.h"

namespace clv::pipeline {

// Called by one thread at a time. If one throws, the run stops.
struct Listener {
  // As soon as it is. May be empty.
  std::function<void()> onTaskDone;
  // A task's records, in the order of the tasks whatever the jobs, with fingerprintOf() the task.
  std::function<void(std::vector<store::Record>& records, const std::string& fingerprint)> onRecords;
};

class Pipeline {
 public:
  // Probes each device, which completes its profile.
  Pipeline(std::vector<device::Device> devices, Settings settings);

  const std::vector<device::Device>& devices() const { return devices_; }
  // Once only, and on the thread that made the pipeline.
  void run(TaskSource& source, const Listener& listener);

 private:
  std::vector<device::Driver> newDrivers() const;

  std::vector<device::Device> devices_;
  Settings settings_;
  std::vector<device::Driver> warmDrivers_;  // from the probes, for the first job
};

}  // namespace clv::pipeline
