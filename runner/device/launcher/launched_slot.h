// Workers behind a launcher. One connection serves one after another, since a login may take seconds.
#pragma once

#include <map>
#include <memory>
#include <utility>

#include "runner/device/launcher/connection.h"
#include "runner/device/worker_slot.h"

namespace clv::device {

class LaunchedSlot final : public WorkerSlot {
 public:
  LaunchedSlot(Launcher launcher, WorkerSetup setup)
      : launcher_(std::move(launcher)), setup_(std::move(setup)) {}

  bool start() override;
  void stop() override;
  bool allowReading(const std::string& path) override;
  std::string plainPathTo(const std::string& folder) override;
  process::Exchange exchange(std::string request, const process::Limits& limits) override;
  void hideOwnPaths(std::string& text) const override;
  double cpuSeconds() const override { return cpuSeconds_; }
  Variables variables() const override { return variables_; }

 private:
  void connect();
  relay::Report call(const relay::Order& order);

  Launcher launcher_;
  WorkerSetup setup_;
  std::unique_ptr<Connection> connection_;
  bool isRunning_ = false;                        // a worker
  std::map<std::string, relay::Order> readable_;  // by path, to be given to the next relay too
  std::string copies_, scratch_;                  // the relay's folders
  Variables variables_;
  double cpuSeconds_ = 0;
};

}  // namespace clv::device
