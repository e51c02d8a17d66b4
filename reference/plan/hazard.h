#pragma once

#include <cstdint>
#include <string>

namespace clv {

// A bug of the kernel itself, which showed in a launch that a user would plausibly make.
struct Hazard {
  std::string kind;
  uint32_t line = 0;
  std::string message;

  friend bool operator==(const Hazard&, const Hazard&) = default;
};

}  // namespace clv
