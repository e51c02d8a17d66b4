// A trial that stays on the device, to be run again and again.
#pragma once

#include <vector>

#include "runner/device/protocol.h"
#include "runner/device/worker/stopwatch.h"
#include "runner/device/worker/trial.h"

namespace clv::device {

class Stage {
 public:
  Stage(cl::Context context, const cl::Device& device, cl::Program program, StageRequest request);

  void replaceLaunches(const std::vector<Launch>& launches);
  RunTimes run();
  // This copy of each object, or its last one.
  std::vector<Bytes> read(uint64_t copy) const;

 private:
  DeviceObject create(size_t index);
  void reset(size_t index) const;

  cl::Context context_;
  cl::Program program_;
  Stopwatch stopwatch_;
  StageRequest request_;
  std::vector<DeviceObject> objects_;
  std::vector<DeviceObject> originals_;  // of those that are reset
  std::vector<BoundLaunch> launches_;
};

}  // namespace clv::device
