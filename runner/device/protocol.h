// What the runner asks of the process that holds a driver, and what comes back.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "reference/plan/kernel_limits.h"
#include "reference/plan/trial.h"
#include "reference/program/profile.h"
#include "runner/model/device.h"
#include "runner/model/why.h"

namespace clv::device {

struct ListRequest {
  std::string library;  // if the loader shows nothing, the reply says why this one does not load
};

// Replaces the worker's program.
struct BuildRequest {
  enum class Form : uint8_t { Source, SourcesToLink, Spirv, Binary };
  uint32_t device = 0;
  std::vector<std::string> inputs;  // their bytes; one, unless they are to be linked
  std::string options;
  Form form = Form::Source;
  bool returnsBinary = false;
};

struct LimitsRequest {
  std::string kernel;
  std::vector<uint64_t> groupSizes;               // for which to ask the size of sub-groups
  std::optional<std::vector<std::string>> steps;  // if `kernel` names a sequence: the kernels to ask about
};

// Starts a launch of the kernel `sweep` over memory that the runner shares. The reply comes when the outputs
// of the launch *before* it are there, so that the device never waits for the runner.
struct BatchRequest {
  struct Region {
    uint64_t offset = 0, bytes = 0;
  };
  std::string memory;                   // a file to map; the same one until the next build
  std::vector<Region> outputs, inputs;  // the kernel's arguments
  uint64_t filler = 0;                  // what the outputs hold before the launch
  uint64_t workItems = 0;               // 0 only waits
};

// Puts a trial on the device, where it stays until the next build or stage, to be timed.
struct StageRequest {
  Trial trial;
  // By memory object; both may be empty.
  std::vector<uint64_t> copies;  // of its contents, end to end, that a buffer holds
  std::vector<uint8_t> resets;   // whether it gets its contents back before each run
};

// Runs the staged trial.
struct TimeRequest {
  uint64_t runs = 1;
  std::vector<Launch> launches;        // if there are any, they replace the trial's
  std::optional<uint64_t> copyToRead;  // of each object afterwards; the last one of those that have fewer
};

// Moves bytes with no kernel, and compares what arrived.
struct TransferRequest {
  enum class Way : uint8_t { ToDevice, ToHost, WithinDevice };
  uint32_t device = 0;
  Way way = Way::ToDevice;
  bool pageLocked = false;  // the driver allocates the host's side
  uint64_t bytes = 0;
  uint64_t runs = 1;  // none only compares
};

using Request = std::variant<ListRequest, BuildRequest, LimitsRequest, Trial, BatchRequest, StageRequest,
                             TimeRequest, TransferRequest>;

// One run, in seconds. The first two are from profiling events, and zero if the driver keeps none.
struct RunTimes {
  double running = 0;  // from start to end, summed over the commands
  double queued = 0;   // from when the first was queued to the end of the last
  double host = 0;     // the same by the host's clock
};

struct Reply {
  std::optional<Refusal> refusal;
  std::string internalError;  // the worker's own failure
  std::string log;            // of a build, or of loading a library
  std::string binary;         // of a build that asked for it, if the driver has one

  std::vector<DeviceDescription> devices;
  std::vector<std::string> loadedFiles;  // once they are listed
  KernelLimits limits;
  std::vector<Bytes> memory;  // a trial's objects after its last launch
  std::vector<RunTimes> times;
  std::optional<uint64_t> firstWrongByte;  // of a transfer
};

// See runner/base/process/shape.h.
std::string shapeOfWorkerMessages();

}  // namespace clv::device
