// What a recorded launch must satisfy before any code relies on its sizes.
#pragma once

#include <optional>
#include <string>

#include "reference/plan/recorded_launch.h"

namespace clv::store::recording {

// The first thing that no application could have launched.
std::optional<std::string> flawOf(const RecordedLaunch& recorded);

}  // namespace clv::store::recording
