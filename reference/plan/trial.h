// What a device is asked to do: launches over shared memory objects. Plain data, for the worker too.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reference/numeric/image_description.h"
#include "reference/program/range.h"
#include "reference/program/signature.h"
#include "reference/program/view.h"

namespace clv {

using Bytes = std::vector<uint8_t>;

struct MemoryObject {
  Bytes contents;  // before the first launch, and never empty; a buffer's guard zone is at its end
  std::optional<ImageDescription> image;
  ir::ImageAccess imageAccess = ir::ImageAccess::Read;
};

struct Argument {
  enum class Kind : uint8_t { Value, Memory, Local, Sampler };
  Kind kind = Kind::Value;
  Bytes value;          // Value
  uint64_t number = 0;  // Local: a size in bytes. Sampler: its bits (image_description.h).
  View view;            // Memory: into Trial::memory
};

struct Launch {
  std::string kernel;
  NDRange range;
  std::vector<Argument> arguments;
  // The driver chooses the local size, and `range` has the one that the reference assumed. What the plan
  // allows must then hold for every choice.
  bool localIsNull = false;
};

struct Trial {
  std::vector<MemoryObject> memory;
  std::vector<Launch> launches;
  // The kernel changes program-scope variables, so each trial needs a program fresh from its build.
  bool needsFreshProgram = false;
};

}  // namespace clv
