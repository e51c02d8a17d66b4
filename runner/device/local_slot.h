// Workers that are children of this process.
#pragma once

#include <functional>
#include <memory>

#include "runner/base/process/scratch.h"
#include "runner/device/worker_slot.h"

namespace clv::device {

// What a worker is started with. `scratch` is a folder for its temporary files.
process::Environment workerEnvironment(const std::string& scratch, Threads threads = Threads::Few);

// Puts "<source>" for the files in that folder.
void hideScratchPaths(std::string& log, const std::string& scratch);

class LocalSlot final : public WorkerSlot {
 public:
  // `whileWaiting` is as for process::Child::await().
  LocalSlot(process::Child::Program worker, const WorkerSetup& setup,
            std::function<void()> whileWaiting = {});

  bool start() override;
  void stop() override;
  bool allowReading(const std::string& path) override;
  std::string plainPathTo(const std::string& folder) override;
  process::Exchange exchange(std::string request, const process::Limits& limits) override;
  void hideOwnPaths(std::string& text) const override { hideScratchPaths(text, scratch()); }
  double cpuSeconds() const override { return worker_ ? worker_->cpuSeconds() : 0; }
  Variables variables() const override;

  // Of the present worker.
  const std::string& scratch() const { return scratch_->path(); }

 private:
  process::Child::Program program_;
  std::string library_;
  Threads threads_;
  std::function<void()> whileWaiting_;
  std::optional<process::Sandbox> sandbox_;
  std::unique_ptr<process::ScratchFolder> scratch_;
  std::unique_ptr<process::Child> worker_;
};

}  // namespace clv::device
