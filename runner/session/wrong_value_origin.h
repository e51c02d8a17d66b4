#pragma once

#include <optional>

#include "runner/session/review.h"

namespace clv::session {

// Nothing if the outcome has no wrong value in memory, or the kernel stores nothing at its first one.
std::optional<Origin> originOfWrongValue(const Review& review, const Outcome& outcome);

}  // namespace clv::session
