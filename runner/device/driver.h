// The runner's handle on a worker that holds a driver.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "runner/base/process/child.h"
#include "runner/base/process/scratch.h"
#include "runner/device/protocol.h"

namespace clv::device {

// How a request ended.
struct Answer {
  Why trouble;  // nothing, a Refusal, a Death or an Overrun
  Reply reply;
  std::string standardOutput, standardError;

  bool done() const { return std::holds_alternative<std::monostate>(trouble); }
  const Refusal* refusal() const { return std::get_if<Refusal>(&trouble); }
  bool workerLost() const { return !done() && refusal() == nullptr; }
};

// What a worker is started with. `scratch` is a folder for its temporary files.
process::Environment workerEnvironment(const std::string& scratch, bool limitsThreads = true);

// Starts a worker when one is needed. `seconds` is the CPU time that a request may take; a worker that only
// waits, as it does for a GPU, gets three times as long. A failure of our own throws std::runtime_error.
class Driver {
 public:
  // `library` is the only driver to load; if it is empty, the loader chooses.
  explicit Driver(std::string library, uint32_t device = 0);

  Answer list(double seconds);
  // `options` are a word each.
  Answer build(const std::string& source, const std::vector<std::string>& options, double seconds);
  // These need a program from build().
  Answer limits(const LimitsRequest& request, double seconds);
  Answer run(const Trial& trial, double seconds);
  Answer batch(const BatchRequest& request, double seconds);
  Answer stage(StageRequest request, double seconds);
  Answer time(const TimeRequest& request, double seconds);
  // This needs none.
  Answer transfer(TransferRequest request, double seconds);

  // Before the first request: leaves a CPU driver all the cores.
  void liftThreadLimit() { limitsThreads_ = false; }
  // Before the first build: for a worker that has listed the devices.
  void choose(uint32_t device) { device_ = device; }

  bool hasProgram() const { return hasProgram_; }
  // That the present worker has taken.
  double cpuSeconds() const { return worker_ ? worker_->cpuSeconds() : 0; }
  // The next request goes to a fresh process.
  void replaceWorker();

 private:
  void startWorker();
  Answer ask(const Request& request, double seconds);
  std::string plainPathTo(const std::string& folder);

  std::string library_;
  uint32_t device_;
  std::unique_ptr<process::ScratchFolder> scratch_;
  std::unique_ptr<process::Child> worker_;
  bool limitsThreads_ = true;
  bool fresh_ = false;
  bool hasProgram_ = false;
};

}  // namespace clv::device
