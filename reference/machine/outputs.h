// The values that a launch wrote to one buffer or image.
#pragma once

#include <cstdint>
#include <functional>

#include "reference/machine/object.h"
#include "reference/program/signature.h"

namespace clv::machine {

struct Output {
  uint64_t offset = 0;
  Scalar type = Scalar::U8;  // as it is best read
  Lane allowed;
  double values = 0;  // one, less for a part of a scalar, and none for padding
};

void forEachOutput(Object& object, const ir::Layout& layout, const std::function<void(const Output&)>& visit);

}  // namespace clv::machine
