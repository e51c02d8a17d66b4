// A driver in a worker process, which is started when one is needed.
#pragma once

#include <memory>
#include <string>

#include "runner/base/process/child.h"
#include "runner/base/process/scratch.h"
#include "runner/device/devices.h"
#include "runner/device/driver.h"

namespace clv::device {

// What a worker is started with. `scratch` is a folder for its temporary files.
process::Environment workerEnvironment(const std::string& scratch, Threads threads = Threads::Few);

class WorkerDriver final : public Driver {
 public:
  // `library` is the only driver to load; if it is empty, the loader chooses. A worker without a sandbox must
  // get no source of the user's.
  WorkerDriver(std::string library, uint32_t device, Threads threads, std::optional<process::Sandbox> sandbox)
      : library_(std::move(library)), device_(device), threads_(threads), sandbox_(std::move(sandbox)) {}

  void allowReading(const std::string& path) override;
  Answer deliver(const Delivery& delivery, double seconds) override;
  Answer ask(const Request& request, double seconds) override;
  bool hasProgram() const override { return hasProgram_; }
  double cpuSeconds() const override { return worker_ ? worker_->cpuSeconds() : 0; }
  void replaceWorker() override;

  // Before the first build: for a worker that has listed the devices.
  void choose(uint32_t device) { device_ = device; }

 private:
  Answer reload(BuildRequest request, Answer built, double seconds);
  void startWorker();
  std::string plainPathTo(const std::string& folder);

  std::string library_;
  uint32_t device_;
  Threads threads_;
  std::optional<process::Sandbox> sandbox_;
  std::unique_ptr<process::ScratchFolder> scratch_;
  std::unique_ptr<process::Child> worker_;
  bool fresh_ = false;
  bool hasProgram_ = false;
};

}  // namespace clv::device
