// What the grammar knows while it writes one kernel: its features, its types, and what is in scope.
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reference/numeric/scalar.h"
#include "reference/search/random.h"

namespace clv::random {

// A kernel draws only some of these, so that one common fault does not hide all others.
enum class Feature : uint8_t {
  Always,
  Barriers,
  BarriersInBranches,
  BarriersInLoops,
  SharedMemory,
  Atomics,
  Exchanges,  // compare-exchange loops
  Branches,
  Loops,
  LoopNests,  // a uniform loop in each divergent one
  Switches,
  Jumps,  // break and continue
  Gotos,
  Returns,
  Guards,  // on the ids, before any work
  DeadCode,
  DeadPrintf,
  EndlessLoops,  // in dead code
  Helpers,
  NoInline,
  Arrays,
  Structs,
  Unions,
  Pointers,
  Tables,
  Vectors,
  NarrowIntegers,
  LongIntegers,
  Builtins,
  Floats,
  InexactFloats,  // they never steer a branch or become an integer
  RelaxedMath,
  Offsets,
  // Not every device has the rest.
  Images,
  Halves,
  Doubles,
  LargeGroups,
  GenericPointers,
  GroupFunctions,
  SubGroups,
  kCount,
};

// The type of a variable or a member.
struct Slot {
  ValueType value;
  std::optional<size_t> aggregate;  // in place of `value`: an index into Draft::aggregates
  unsigned count = 0;               // of an array

  friend bool operator==(const Slot&, const Slot&) = default;
};

struct Aggregate {
  std::string name;
  bool isUnion = false;       // its members have one size, so that none leaves bytes undefined
  std::vector<Slot> members;  // named a, b, c and so on
};

struct Variable {
  std::string name;  // or any other lvalue
  Slot slot;
  bool uniform = false;  // the same in all work-items of a group
  bool writable = false;
  bool addressable = false;  // by a plain pointer
  bool isPointer = false;    // to the slot
  unsigned bound = 0;        // if not 0, it is a small integer from 0 to below this
};

// An array with an element for each work-item of a group. In one phase a work-item may touch only its own
// element, or update any atomically; in the other it may read any. Only a barrier changes the phase.
struct Tile {
  std::string name;
  Slot element;
  bool isGlobal = false;
  bool writingPhase = false;
  std::string own;     // the index of a work-item's element
  std::string atomic;  // if not empty, the one function that updates it
};

struct Helper {
  std::string name;
  Slot result;
  std::vector<Variable> parameters;
  std::vector<std::string> ambient;  // names that the caller hands on
  bool synchronises = false;         // the whole group must call it, in the first phase
};

struct Draft {
  explicit Draft(uint64_t seed);

  bool has(Feature feature) const { return features[static_cast<size_t>(feature)]; }
  // Whether this kernel uses the production at all.
  bool draws(std::string_view pattern) const;
  unsigned between(unsigned least, unsigned most) { return least + random.below(most - least + 1); }
  std::string freshName(const std::string& stem) { return stem + std::to_string(names++); }

  ValueType anyScalar() { return {random.pick(scalars)}; }
  ValueType anyValue();
  Slot anySlot();
  std::string typeOf(const Slot& slot) const;  // of an element, for an array
  std::string declare(const Slot& slot, const std::string& name) const;

  search::Random random;
  std::bitset<static_cast<size_t>(Feature::kCount)> features;
  uint64_t taste;
  std::vector<Scalar> scalars;  // the first is an integer type
  std::vector<uint8_t> widths;
  std::vector<Aggregate> aggregates;
  std::vector<Helper> helpers;
  std::vector<Variable> variables;  // in scope
  std::vector<Tile> tiles;          // likewise
  bool phase = false;
  unsigned names = 0;
};

// The range of the kernel's argument `n`, which bounds loops.
constexpr unsigned kMostRounds = 6;
// No id, size or loop counter reaches this, so that the product of two sums of them fits an int.
constexpr unsigned kSmall = 1024;

// Whether `text` has `name` as a whole word.
bool mentions(std::string_view text, std::string_view name);
std::string memberName(size_t index);

}  // namespace clv::random
