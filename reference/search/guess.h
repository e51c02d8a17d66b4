// A candidate launch. Its sizes are written in terms of its range, so that they follow when the range
// changes.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <vector>

#include "reference/machine/machine.h"
#include "reference/search/search.h"
#include "reference/search/usage.h"

namespace clv::search {

// CPU drivers keep a whole group's private memory on one thread's stack, and no query gives the limit.
constexpr uint64_t kPrivateBytesPerGroup = 1 << 20;

// times * (the product of the basis over some dimensions) + plus
struct Number {
  enum class Basis : uint8_t { Global, Local, Groups };
  double plus = 0;
  double times = 0;
  Basis basis = Basis::Global;
  uint8_t dimensions = 0;

  double valueIn(const NDRange& range) const;
  Number scaled(double factor) const { return {plus * factor, times * factor, basis, dimensions}; }
};

struct ArgumentGuess {
  Content content;
  ImageFormat imageFormat;
  std::array<Number, 3> imageSize{{{1}, {1}, {1}}};
  uint32_t sampler = sampler::kClampToEdge | sampler::kNearest;
  bool isNull = false;
};

struct Guess {
  unsigned dimensions = 1;
  std::array<uint64_t, 3> local{1, 1, 1}, groups{1, 1, 1}, offset{0, 0, 0};
  std::vector<std::optional<Number>> knobs;  // as KernelUse::knobs; with none, the argument's content holds
  std::vector<ArgumentGuess> arguments;
};

// A launch with nothing left open but the lengths of its buffers.
struct Setup {
  NDRange range;
  std::vector<ArgumentSpec> arguments;
  bool localIsNull = false;               // the range then has groups of one
  std::vector<machine::GroupRun> sample;  // as in the machine's Invocation

  void leaveGroupToDriver() {
    localIsNull = true;
    range.local = {1, 1, 1};
  }
  friend bool operator==(const Setup&, const Setup&) = default;
};

// All launches of a kernel that a device can run and a spec leaves open.
class SearchSpace {
 public:
  // Throws std::invalid_argument if the spec does not fit the kernel.
  SearchSpace(const SearchRequest& searchRequest, const machine::PreparedKernel& preparedKernel,
              const KernelUse& kernelUse, LaunchSpec spec);

  Setup resolve(const Guess& guess) const;
  NDRange rangeOf(const Guess& guess) const;
  LaunchSpec specOf(const Setup& setup) const;
  bool leavesNothingOpen() const;
  bool fixesRange() const { return !spec_.global.empty(); }
  uint64_t fixedWorkItems() const {
    return std::accumulate(spec_.global.begin(), spec_.global.end(), uint64_t{1}, std::multiplies());
  }
  bool fixesGroup() const {
    return !spec_.local.empty() || spec_.localIsNull || request.kernel.requiredGroupSize;
  }
  const ArgumentSpec& fixed(size_t parameter) const { return fixed_[parameter]; }
  // The parameter whose spec describes this one's memory: itself, unless it shares another's.
  size_t ownerOf(size_t parameter) const { return owners_[parameter]; }
  // Through any parameter that shares it.
  bool mayWriteMemoryOf(size_t owner) const;
  // The formats that the device has for an image argument, and that suit the way it is read or written.
  std::vector<ImageFormat> imageFormatsFor(size_t parameter) const;

  const SearchRequest& request;
  const machine::PreparedKernel& prepared;
  const KernelUse& use;
  const std::vector<ir::Parameter>& parameters;
  uint64_t mostWorkItems = 1 << 16;  // of a range that no spec fixes

 private:
  void shareMemory(size_t index);
  void fitGroup(NDRange& range) const;
  ArgumentSpec resolveArgument(const Guess& guess, const NDRange& range, size_t index) const;
  Content withKnobs(const Guess& guess, const NDRange& range, size_t index) const;

  LaunchSpec spec_;
  std::vector<ArgumentSpec> fixed_;  // by parameter
  std::vector<size_t> owners_;       // likewise
};

unsigned dimensionsOf(ImageKind kind);
// Within what every device of the full profile must take.
inline uint32_t largestGuessedSide(ImageKind kind) { return dimensionsOf(kind) == 3 ? 256 : 2048; }
// Whether another argument takes the memory of this one.
bool isSharedIn(const LaunchSpec& spec, const std::string& argument);
// An image, or a buffer that is not local.
bool isHostMemory(const ir::Parameter& parameter);
// Nothing for an argument of another kind.
std::optional<ImageDescription> imageOf(const ir::Parameter& parameter, const ArgumentSpec& argument);
// What the scalars of an argument are: for an image, its texels.
ir::Layout layoutOf(const ir::Parameter& parameter, const ArgumentSpec& argument);

}  // namespace clv::search
