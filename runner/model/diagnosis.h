// How bad a fault or a `warn` is, which rule it breaks, and whether we have seen it before. None of this
// decides a verdict, a status or an exit code.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace clv {

// Worst first.
enum class Severity : uint8_t { Crash, Miscompile, Build, Accuracy, EdgeCase };

constexpr std::array<std::string_view, 5> kSeverityNames{"crash", "miscompile", "build", "accuracy",
                                                         "edge-case"};

constexpr std::string_view nameOf(Severity severity) { return kSeverityNames[static_cast<size_t>(severity)]; }

// A match with what results/ says of a driver.
struct Recognition {
  enum class By : uint8_t {
    Case,   // this very case of the corpus went wrong there
    Signs,  // another kernel shows what the finding describes
  };

  By by = By::Case;
  std::string driver;   // on which we saw it: "pocl-3.1"
  std::string finding;  // what happens; empty if only that driver's baseline has the case
};

struct Diagnosis {
  Severity severity = Severity::Miscompile;
  std::string rule;                // the title of the specification's section
  std::set<std::string> builtins;  // that it points at
  std::optional<Recognition> recognition;
};

}  // namespace clv
