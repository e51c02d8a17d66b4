// Where a driver's workers run, one after another: on this machine, or behind a launcher.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/base/process/child.h"
#include "runner/model/device.h"

namespace clv::device {

// How many threads a CPU driver gets. With a few, verdicts cannot depend on the machine; timings want all.
enum class Threads : uint8_t { Few, All };

struct WorkerSetup {
  std::string library;  // the only driver to load; if it is empty, the loader chooses
  Threads threads = Threads::Few;
  // What the driver is known to load, from which its sandbox follows. A worker without one must get no source
  // of the user's.
  std::optional<std::vector<std::string>> loadedFiles;
};

// Paths are those of the machine that clverdict runs on. Any method but stop() may throw std::runtime_error.
class WorkerSlot {
 public:
  virtual ~WorkerSlot() = default;

  // False if a worker was running already.
  virtual bool start() = 0;
  virtual void stop() = 0;

  // Of a folder, as it is now. True if only a fresh worker can read it.
  virtual bool allowReading(const std::string& path) = 0;

  // The rest need a worker. This one gives its name for a folder, which needs no quotes.
  virtual std::string plainPathTo(const std::string& folder) = 0;
  // Unless the worker replies, stop() must follow.
  virtual process::Exchange exchange(std::string request, const process::Limits& limits) = 0;
  // Takes out of a driver's text the temporary paths, which differ from run to run.
  virtual void hideOwnPaths(std::string& text) const = 0;

  virtual double cpuSeconds() const = 0;
  // Those that change what a driver does, and that its workers get as they are.
  virtual Variables variables() const = 0;
};

}  // namespace clv::device
