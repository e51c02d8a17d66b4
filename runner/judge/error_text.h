// A measured error as text.
#pragma once

#include <fmt/core.h>

#include <string>

#include "runner/model/outcome.h"

namespace clv::judge {

// To five digits, or to as many more as tell it from its bound.
inline std::string worstErrorText(const Accuracy& accuracy) {
  constexpr int kLeastDigits = 5, kMostDigits = 17;
  const auto textOf = [](double value, int digits) { return fmt::format("{:.{}g}", value, digits); };
  int digits = kLeastDigits;
  while (digits < kMostDigits && accuracy.allowed &&
         textOf(accuracy.worst, digits) == textOf(*accuracy.allowed, digits))
    ++digits;
  return textOf(accuracy.worst, digits);
}

}  // namespace clv::judge
