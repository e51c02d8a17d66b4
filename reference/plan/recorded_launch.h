// A launch as an application made it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reference/plan/trial.h"

namespace clv {

struct RecordedMemory {
  // The file that holds its bytes before the launch, which is named by their hash. Texels are packed.
  std::string file;
  uint64_t size = 0;
  std::optional<ImageDescription> image;
};

// The API does not say what a parameter is, so a null buffer may be here as local memory of a pointer's size,
// or as a value of that many zero bytes. The kernel's signature decides.
struct RecordedLaunch {
  Launch launch;  // its views are into `memory`; with `localIsNull`, its range has groups of one
  std::vector<RecordedMemory> memory;
};

}  // namespace clv
