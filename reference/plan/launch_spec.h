// A spec is what a kernel's owner fixes about a launch. The search chooses whatever is left open.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reference/numeric/image_description.h"

namespace clv {

// The contents of a buffer or an image, or the value of a scalar, vector or struct.
struct Content {
  enum class Mode : uint8_t {
    Range,        // random from lo to hi; integer fields get whole numbers
    Whole,        // the same, with whole numbers in float fields too
    Bits,         // integers of any bit pattern; floats from lo to hi
    Sparse,       // mostly zero, otherwise as Whole
    Increasing,   // from lo, by steps of 1 to hi
    Permutation,  // each run of 64 scalars is a shuffle of its own indices
    Edges,        // zeros, subnormals, infinities, NaN and integer limits, among ordinary values
    Values,       // `values`, a scalar each in the order of the type's fields, repeated as needed
    Raw,          // `values[0]` has two hexadecimal digits for each byte, padding included; repeated too
    // Test inputs for the parameter `parameter` of `builtin`, or for an operator if that is empty:
    // special values, every binade and hard regions (builtin_inputs.h).
    Builtin,
    Data,  // the bytes of the file `values[0]`, which is named by their hash, from byte `lo` on
  };
  Mode mode = Mode::Range;
  double lo = 0, hi = 0;
  std::vector<std::string> values;  // C literals, nan or inf; `#` and hex digits give the very bits
  std::string builtin;
  unsigned parameter = 0;
  std::vector<ValueType> parameterTypes;  // of the overload; if empty, the first that fits the buffer

  friend auto operator<=>(const Content&, const Content&) = default;
};

struct SubBuffer {
  uint64_t offset = 0, size = 0;  // in bytes

  friend bool operator==(const SubBuffer&, const SubBuffer&) = default;
};

struct ArgumentSpec {
  std::optional<Content> content;
  std::optional<uint64_t> count;  // elements of a global, constant or local buffer
  std::optional<ImageFormat> imageFormat;
  std::optional<std::array<uint32_t, 3>> imageSize;
  std::optional<uint32_t> sampler;
  // In a step, the sequence's buffer that it takes, if not that of its own name. In a launch, the earlier
  // argument whose memory it shares.
  std::string buffer;
  bool isNull = false;
  std::optional<SubBuffer> part;  // of that memory, if the kernel is not to get all of it

  friend bool operator==(const ArgumentSpec&, const ArgumentSpec&) = default;
};

struct LaunchSpec {
  std::vector<uint64_t> global, local, offset;    // a number for each dimension; empty if open
  std::map<std::string, ArgumentSpec> arguments;  // by name, or by position: "0"

  // A sequence has steps and no ranges. Its `arguments` serve each step that has such a parameter.
  std::string name;  // of a sequence, or of a step's kernel
  std::map<std::string, ArgumentSpec> buffers;
  std::vector<LaunchSpec> steps;

  bool localIsNull = false;  // the driver chooses it. `local` then has a 1 for each dimension of `global`
  // An application made it, so it is in the API's terms: a count is in bytes, and a buffer without memory is
  // null. The search adds launches around it. In a `launch` directive, the word `recorded` says so.
  bool isRecorded = false;

  bool isSequence() const { return !steps.empty(); }

  friend bool operator==(const LaunchSpec&, const LaunchSpec&) = default;
};

// The kernels that the sequences among `specs` launch.
inline std::set<std::string> kernelsOfSteps(const std::vector<LaunchSpec>& specs) {
  std::set<std::string> kernels;
  for (const LaunchSpec& spec : specs) {
    for (const LaunchSpec& step : spec.steps) kernels.insert(step.name);
  }
  return kernels;
}

// The bytes of the files that Content::Mode::Data names, by path.
using DataFiles = std::map<std::string, std::string>;

inline std::set<std::string> dataFilesOf(const std::vector<LaunchSpec>& specs) {
  std::set<std::string> files;
  for (const LaunchSpec& spec : specs) {
    files.merge(dataFilesOf(spec.steps));
    for (const auto* arguments : {&spec.arguments, &spec.buffers}) {
      for (const auto& [name, argument] : *arguments) {
        if (argument.content && argument.content->mode == Content::Mode::Data)
          files.insert(argument.content->values.front());
      }
    }
  }
  return files;
}

}  // namespace clv
