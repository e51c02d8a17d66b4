// Stands for all that a device is given, so that a replay can tell whether it repeats a run.
#pragma once

#include <string>
#include <string_view>

#include "reference/plan/plan.h"
#include "runner/base/digest.h"

namespace clv {

inline std::string_view viewOf(const Bytes& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void addInputs(Digest& digest, const Trial& trial);

}  // namespace clv
