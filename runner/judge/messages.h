// Reading what drivers and compilers say: what the messages of many cases have in common.
#pragma once

#include <string>
#include <string_view>

namespace clv::judge {

// Without its locations, paths, numbers, and quoted or mangled names; at most a line long.
std::string patternOf(std::string_view message);

// The pattern of the line of a driver's log that best says what went wrong, or nothing.
std::string complaintIn(std::string_view log);
// Each line in which it says what stopped it, as it stands.
std::string allComplaintsIn(std::string_view log);

// Whether `original` has each word of `later`. Numbers do not count: they are lines, columns and addresses.
bool saysNothingNew(std::string_view original, std::string_view later);

}  // namespace clv::judge
