// What the parser of directives shares with that of their settings, such as `global=8,8` or `range=0,9`.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "reference/builtins/printf.h"
#include "reference/plan/launch_spec.h"

namespace clv::syntax {

using Words = std::vector<std::string>;

constexpr std::string_view kMarker = "clverdict:";

template <typename T>
using Names = std::vector<std::pair<std::string_view, T>>;

// The parser adds the place.
[[noreturn]] inline void refuse(const std::string& message) { throw std::invalid_argument(message); }

template <typename T>
T valueNamed(const Names<T>& names, std::string_view name, std::string_view what) {
  std::vector<std::string_view> known;
  for (const auto& [candidate, value] : names) {
    if (candidate == name) return value;
    known.push_back(candidate);
  }
  refuse(fmt::format("{} is not {}; use one of {}", builtins::quoteText(name), what, fmt::join(known, ", ")));
}

void applyToArgument(const std::string& word, ArgumentSpec& spec);
// From the settings of its ranges.
LaunchSpec parseLaunch(const Words& words);

}  // namespace clv::syntax
