// What the messages of many cases have in common.
#pragma once

#include <string>
#include <string_view>

#include "runner/model/outcome.h"

namespace clv::judge {

// Without its locations, paths, numbers, and quoted or mangled names; at most a line long.
std::string patternOf(std::string_view message);

// The pattern of the line of a driver's log that best says what went wrong, or nothing.
std::string complaintIn(std::string_view log);

// Why a case that is neither a pass nor a fault was not checked.
std::string whyUnchecked(const Outcome& outcome);

}  // namespace clv::judge
