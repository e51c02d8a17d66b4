// A version of OpenCL C, as `requires` and `-cl-std=` spell it.
#pragma once

#include <optional>
#include <string_view>

namespace clv {

// 200 for "CL2.0".
inline std::optional<int> languageVersionNamed(std::string_view word) {
  if (word.size() != 5 || !word.starts_with("CL") || word[3] != '.') return std::nullopt;
  return 100 * (word[2] - '0') + 10 * (word[4] - '0');
}

}  // namespace clv
