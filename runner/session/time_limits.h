// How long a build or a launch may take.
#pragma once

#include <cstdint>

#include "runner/session/prepared_program.h"

namespace clv::session {

// The limits are this many times as long on a retry: a slow driver is not to be taken for a hung one.
constexpr double kPatienceOnRetry = 2;

// How many times --timeout a build, or a trial of this many steps, may take.
double timeoutsFor(const PreparedProgram& prepared, uint64_t steps = 0);

// A sound compiler may need hours for such a program, so it cannot be told from a hung one.
bool isTooLargeToTime(const PreparedProgram& prepared);

}  // namespace clv::session
