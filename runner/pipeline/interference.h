// Keeps trouble with the machine from being recorded, for good, as a verdict.
#pragma once

#include "runner/judge/verdict.h"

namespace clv::pipeline {

// For a fault or an error, throws std::runtime_error if a full disk may have caused it, and
// process::Interrupted if a signal did that is ending the whole run.
void ruleOutInterference(const judge::Outcome& outcome);

}  // namespace clv::pipeline
