// A launch without its data: the memory objects that its arguments come to, and where to read them.
#pragma once

#include <variant>
#include <vector>

#include "reference/plan/recorded_launch.h"
#include "runner/tools/record/layer/kernels.h"

namespace clv::record {

// What one argument shows of a recorded memory object.
struct Piece {
  uint32_t object = 0;
  uint64_t offset = 0, size = 0;
  std::shared_ptr<const Memory> memory;  // or, if that is null,
  const void* svm = nullptr;
};

struct Outline {
  RecordedLaunch recorded;    // with no files
  std::vector<Piece> pieces;  // what they leave out of an object is padding
};

// `launch` has no arguments yet.
std::variant<Outline, Omission> outlineOf(Launch launch, const KernelArguments& arguments);

}  // namespace clv::record
