// What a kernel is made of, for telling the causes of faults apart. Guesses from its text.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace clv::hunt {

// Each is a few words, such as "a barrier in a loop".
using Traits = std::set<std::string>;

Traits traitsIn(std::string_view source, std::string_view kernel);
// For a kernel from which nothing more can be cut: those of its traits that most likely matter.
Traits tellingTraitsIn(std::string_view source, std::string_view kernel);

}  // namespace clv::hunt
