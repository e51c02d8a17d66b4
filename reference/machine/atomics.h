// Atomic operations, with a result that holds for every order in which unordered ones may happen.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <utility>

#include "reference/machine/float_updates.h"
#include "reference/machine/memory.h"
#include "reference/machine/running_sum.h"
#include "reference/machine/timeline.h"
#include "reference/numeric/format.h"
#include "reference/program/instruction.h"

namespace clv::machine {

using Place = std::pair<ir::ObjectId, int32_t>;

struct AtomicOperands {
  Lane address, value, expected;
  uint64_t scope;  // a memory_scope
};
constexpr uint64_t kDeviceScope = 2;

class Atomics {
 public:
  // `contended` holds the places where unordered atomics meet. It grows, and outlives one run.
  Atomics(Memory& memory, const Timeline& timeline, std::set<Place>& contended, bool takesOneOrder)
      : memory_(memory), timeline_(timeline), contended_(contended), takesOneOrder_(takesOneOrder) {}

  void execute(const ir::Instruction& instruction, const AtomicOperands& operands, const FloatMode& mode,
               Lane* result);

  // An old value was handed out as exact at a place that then turned out to be contended.
  bool needsAnotherRun() const { return needsAnotherRun_ && !takesOneOrder_; }
  // Atomics may have ordered other accesses, which the race checker cannot see.
  bool mayHaveSynchronised() const { return sawOrdering_ && !contended_.empty(); }

  // As in Execution.
  bool dependsOnOrder = false;
  bool hasUnseenGroups = false;  // whose atomics may meet any of ours in global memory

 private:
  // Atomics at one place that may happen in any order.
  struct Meeting {
    SliceId first = 0, last = 0;
    std::optional<ir::AtomicOp> family;  // of the updates so far
    Scalar type = Scalar::U32;
    bool mixed = false;    // the updates do not commute
    bool crowded = false;  // two of them are unordered
    uint64_t narrowestScope = kDeviceScope;

    void add(const ir::Instruction& instruction, uint64_t scope);
  };
  struct History {
    Meeting sinceBarrier;
    Meeting acrossGroups;  // no barrier orders one group with another
    bool valueSeen = false;
    std::optional<RunningSum> sum;  // in one order
    FloatUpdates floats;
  };
  struct Order {
    bool contended = false;  // at any time in the launch
    bool crowded = false, mixed = false;
  };

  void attend(const Place& place, const ir::Instruction& instruction, uint64_t scope, Order& order);
  RunningSum* sumAt(const Lane& address, const ir::Instruction& instruction);
  Lane updateFloat(const ir::Instruction& instruction, const AtomicOperands& operands, const FloatMode& mode,
                   const Lane& old, bool isCrowded);

  Memory& memory_;
  const Timeline& timeline_;
  std::set<Place>& contended_;
  std::map<Place, History> histories_;
  bool takesOneOrder_;
  bool needsAnotherRun_ = false;
  bool sawOrdering_ = false;
};

}  // namespace clv::machine
