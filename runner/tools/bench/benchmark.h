// What a benchmark is: a case to judge, and a way to get from there to something worth timing.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "reference/builtins/builtin.h"
#include "runner/device/protocol.h"
#include "runner/model/case.h"

namespace clv::bench {

// The first trial, with its work-groups repeated. Each repeat touches a copy of its own of some buffers, and
// leaves there what the reference allows for the first, so the timed launch is judged too.
struct Repeated {
  enum class Until : uint8_t { Once, DeviceIsBusy, CachesOverflow };
  Until until = Until::Once;
  std::set<std::string> copiedBuffers;
  // If not zero, the last argument counts the rounds of a loop, and every even count gives the same results.
  uint64_t stepsPerRound = 0;
  bool countsQueueing = false;
  uint64_t fixedSteps = 0;  // the user's length for that loop; 0 chooses one by its time
};

// The same program at a size that is beyond the reference.
struct Enlarged {
  std::vector<LaunchSpec> specs;
};

// The largest launch that the reference finishes.
struct Grown {};

// A build and the first launch, in which some drivers compile.
struct Rebuilt {};

struct Work {
  std::string unit;
  double perRun = 1;        // for each repeat and round; 0 if it is only known once the launch is
  double perIteration = 0;  // what the reported time is for; 0 for a whole run
  double flopsEach = 0;
};

// The second trial's results are those of this builtin, after one buffer of other things.
struct Gauged {
  const builtins::Builtin* builtin = nullptr;
  builtins::Signature signature;
  bool isDivision = false;  // the operator on floats, which has the exact values of `builtin`
};

struct Recipe {
  Case timed;  // not open; none for a transfer
  std::variant<Repeated, Enlarged, Grown, Rebuilt, device::TransferRequest> method;
  Work work;
  std::optional<Gauged> gauged;
  // To be ranked among others. Its loops keep their length, as the steps that they may take would give a
  // costlier variant fewer rounds. Its outputs are kept, and if no work is stated, its bytes count.
  bool isVariant = false;
};

struct Benchmark {
  std::string name;
  bool featured = false;  // in the default selection
  // `group` is the size of work-group that suits the device.
  std::function<Recipe(uint64_t group)> recipe;
};

constexpr double kMillion = 1e6;

// For a source whose only kernel or sequence is `name`.
Case generatedCase(const std::string& id, const std::string& name, const std::string& source);

}  // namespace clv::bench
