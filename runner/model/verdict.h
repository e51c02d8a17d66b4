// What can be said of one kernel on one device. docs/concepts.md defines each verdict.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace clv {

enum class Verdict : uint8_t {
  Pass,
  Fail,
  BuildError,
  Crash,
  Timeout,
  Warn,
  Skip,
  Invalid,
  Undefined,
  Undetermined,
  Unsupported,
  Error,
};

constexpr std::array<std::string_view, 12> kVerdictNames{
    "pass", "fail",    "build-error", "crash",        "timeout",     "warn",
    "skip", "invalid", "undefined",   "undetermined", "unsupported", "error"};

constexpr std::string_view nameOf(Verdict verdict) { return kVerdictNames[static_cast<size_t>(verdict)]; }
constexpr bool isDriverFault(Verdict verdict) {
  return verdict >= Verdict::Fail && verdict <= Verdict::Timeout;
}

}  // namespace clv
