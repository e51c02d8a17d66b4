// A driver in a worker process, which is started when one is needed.
#pragma once

#include <memory>
#include <string>

#include "runner/device/driver.h"
#include "runner/device/worker_slot.h"

namespace clv::device {

class WorkerDriver final : public Driver {
 public:
  // See WorkerSetup.
  WorkerDriver(std::string library, uint32_t device, Threads threads,
               std::optional<std::vector<std::string>> loadedFiles, Launcher launcher = {});

  void allowReading(const std::string& path) override;
  Answer deliver(const Delivery& delivery, double seconds) override;
  Answer ask(const Request& request, double seconds) override;
  bool hasProgram() const override { return hasProgram_; }
  double cpuSeconds() const override { return slot_->cpuSeconds(); }
  void replaceWorker() override;

  // Before the first build: for a worker that has listed the devices.
  void choose(uint32_t device) { device_ = device; }
  // After a request.
  Variables variables() const { return slot_->variables(); }

 private:
  Answer reload(BuildRequest request, Answer built, double seconds);
  void startWorker();

  std::unique_ptr<WorkerSlot> slot_;
  uint32_t device_;
  bool fresh_ = false;
  bool hasProgram_ = false;
};

}  // namespace clv::device
