// Keeps trouble with the machine from being recorded, for good, as a verdict.
#pragma once

#include "runner/model/outcome.h"

namespace clv::session {

// For a fault or an error, throws std::runtime_error if a full disk may have caused it, and
// process::Interrupted if a signal did that is ending the whole run.
void ruleOutInterference(const Outcome& outcome);

}  // namespace clv::session
