// What a device is asked to do: launches over shared memory objects. Plain data, for the worker too.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reference/numeric/image_description.h"
#include "reference/program/range.h"
#include "reference/program/signature.h"

namespace clv {

using Bytes = std::vector<uint8_t>;

struct MemoryObject {
  Bytes contents;  // before the first launch; a buffer's guard zone is at its end
  std::optional<ImageDescription> image;
  ir::ImageAccess imageAccess = ir::ImageAccess::Read;
};

struct Argument {
  enum class Kind : uint8_t { Value, Memory, Local, Sampler };
  Kind kind = Kind::Value;
  Bytes value;  // Value
  // Memory: an index into Trial::memory. Local: a size in bytes. Sampler: its bits (image_description.h).
  uint64_t number = 0;
};

struct Launch {
  std::string kernel;
  NDRange range;
  std::vector<Argument> arguments;
};

struct Trial {
  std::vector<MemoryObject> memory;
  std::vector<Launch> launches;
  // The kernel changes program-scope variables, so each trial needs a program fresh from its build.
  bool needsFreshProgram = false;
};

}  // namespace clv
