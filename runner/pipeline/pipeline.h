// Runs every unit on every device, several units at a time.
#pragma once

#include <functional>
#include <vector>

#include "runner/dataset/unit.h"
#include "runner/device/devices.h"
#include "runner/device/driver.h"
#include "runner/judge/verdict.h"
#include "runner/pipeline/settings.h"

namespace clv::pipeline {

// Called by one thread at a time. If one throws, the run stops.
struct Listener {
  std::function<void()> onUnitDone;                    // as soon as it is
  std::function<void(const judge::Result&)> onResult;  // in the order of the units, whatever the jobs
};

class Pipeline {
 public:
  // Probes each device, which completes its profile.
  Pipeline(std::vector<device::Device> devices, Settings settings);

  const std::vector<device::Device>& devices() const { return devices_; }
  // Once only, and on the thread that made the pipeline.
  void run(dataset::UnitSource& source, const Listener& listener);

 private:
  std::vector<device::Driver> newDrivers() const;

  std::vector<device::Device> devices_;
  Settings settings_;
  std::vector<device::Driver> warmDrivers_;  // from the probes, for the first job
};

}  // namespace clv::pipeline
