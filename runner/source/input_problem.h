// Why a file or a row yields no program.
#pragma once

#include <string>

#include "runner/model/case.h"

namespace clv::source {

struct InputProblem {
  static constexpr Verdict kNotAProgram = Verdict::Invalid, kOverLimit = Verdict::Unsupported,
                           kUnreadable = Verdict::Error;

  Verdict verdict = kNotAProgram;
  std::string reason;
};

inline void settle(Case& input, InputProblem problem) {
  input.program.reset();
  input.settled = Outcome{problem.verdict, Finding{std::move(problem.reason)}};
}

inline bool isUnreadable(const Case& input) {
  return input.settled && input.settled->verdict == InputProblem::kUnreadable;
}

}  // namespace clv::source
