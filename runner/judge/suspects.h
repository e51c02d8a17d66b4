// The parts of a driver that a kernel exercises, as its traits suggest. Guesses, for grouping only.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "reference/frontend/traits.h"

namespace clv::judge {

struct Suspects {
  std::set<std::string> families;  // of builtins
  std::set<frontend::Construct> constructs;

  size_t size() const { return families.size() + constructs.size(); }
  bool includes(const Suspects& others) const;
  friend auto operator<=>(const Suspects&, const Suspects&) = default;
};

// A few statements, with no loop or barrier, so that its builtins are all that can go wrong.
bool isSmall(const frontend::Traits& traits);

// Those of its builtins that say something of a fault.
std::set<std::string> suspectBuiltinsIn(const frontend::Traits& traits);
Suspects suspectsIn(const frontend::Traits& traits);
// For a kernel from which nothing more can be cut: those that most likely matter.
Suspects chiefSuspectsIn(const frontend::Traits& traits);

// "a barrier in a loop + an early return", or "plain arithmetic" for none.
std::string describe(const Suspects& suspects);

// One name for the builtins that drivers tend to implement with the same code: `convert_*_sat`.
std::string familyOf(std::string_view builtin);

}  // namespace clv::judge
