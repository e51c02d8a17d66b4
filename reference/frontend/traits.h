// What a kernel is made of, with the functions that it can reach. These facts decide no verdict; they tell
// the likely causes of faults apart.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace clv::frontend {

enum class Construct : uint8_t {
  // By what surrounds it, in its own function and at the calls that lead there.
  Barrier,
  BarrierInLoop,
  BarrierInBranch,
  BarrierInLoopAndBranch,
  Loop,
  Switch,
  Goto,
  EarlyReturn,  // one within a branch
  Condition,    // `if`, `switch` or `?:`
  CallNotInlined,
  Struct,
  Union,
  Floats,
  Vectors,
  ThreeVectors,
  FloatSum,  // or difference
  Division,  // or remainder
  Shift,
  Atomic,
  ImageWrite,
  PrintedVector,
};

// As results have them.
constexpr std::array<std::string_view, 21> kConstructNames{"barrier",
                                                           "barrier-in-loop",
                                                           "barrier-in-branch",
                                                           "barrier-in-loop-and-branch",
                                                           "loop",
                                                           "switch",
                                                           "goto",
                                                           "early-return",
                                                           "condition",
                                                           "call-not-inlined",
                                                           "struct",
                                                           "union",
                                                           "floats",
                                                           "vectors",
                                                           "3-vectors",
                                                           "float-sum",
                                                           "division",
                                                           "shift",
                                                           "atomic",
                                                           "image-write",
                                                           "printed-vector"};

struct Traits {
  std::set<std::string> builtins;  // the functions that it calls and the source does not define
  std::set<Construct> constructs;
  uint64_t statements = 0;

  bool has(Construct construct) const { return constructs.contains(construct); }
  bool hasBarriers() const {
    return !constructs.empty() && *constructs.begin() <= Construct::BarrierInLoopAndBranch;
  }
  void add(const Traits& other) {
    builtins.insert(other.builtins.begin(), other.builtins.end());
    constructs.insert(other.constructs.begin(), other.constructs.end());
    statements += other.statements;
  }

  friend bool operator==(const Traits&, const Traits&) = default;
};

using TraitsByKernel = std::map<std::string, Traits>;

// A case that is named for no kernel, such as a sequence, has the traits of them all.
inline Traits traitsOf(const TraitsByKernel& kernels, const std::string& name) {
  if (const auto found = kernels.find(name); found != kernels.end()) return found->second;
  Traits all;
  for (const auto& [kernel, traits] : kernels) all.add(traits);
  return all;
}

}  // namespace clv::frontend
