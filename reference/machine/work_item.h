// The state of one work-item, which can be set aside at a barrier and resumed.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "reference/machine/finding.h"
#include "reference/machine/prepared_kernel.h"
#include "reference/machine/restrict_checker.h"
#include "reference/machine/timeline.h"
#include "reference/machine/trace.h"
#include "reference/program/pointer.h"

namespace clv::machine {

struct Frame {
  const PreparedFunction* function = nullptr;
  uint32_t block = 0;
  uint32_t next = 0;  // the instruction to run; the one before it is the call or the barrier in progress
  uint32_t restrictScopes = 0;  // how many were open before the call
  // Names a run of this call that repeats no instruction. It changes at each jump back.
  uint64_t stretch = 0;
  uint64_t births = 0;  // Memory::births() before the call

  // Whether it is a variable of this call, or of one that it made.
  bool owns(const Object& object) const {
    return object.space == ir::Space::Private && object.bornAt > births;
  }
  const ir::Instruction& current() const { return function->code->code[next - 1]; }
};

struct GroupShape {
  std::array<uint64_t, 3> id{}, size{};  // the size is smaller than the range's in a non-uniform group

  uint64_t workItems() const { return size[0] * size[1] * size[2]; }
};

// A branch whose sides have not met again, with those around it.
struct Decision {
  size_t depth = 0;  // of its frame
  uint32_t join = 0;
  Source source = 0;
};

// The registers and private variables of a work-item. When it finishes, the next one takes them over.
struct Workspace {
  std::vector<Lane> registers;
  std::vector<uint64_t> loopRounds;
  ir::ObjectId firstVariable = 0;  // then the rest of them, and the copies of struct arguments
  std::vector<Frame> frames;
  RestrictScopes restrictScopes;
  // The tracer's.
  std::vector<Source> sources;  // by register
  std::vector<Decision> decisions;

  void countRound(const LoopStep& step) {
    loopRounds[step.loop] = step.repeats ? loopRounds[step.loop] + 1 : 0;
  }
};

struct WorkItem {
  const GroupShape* group = nullptr;
  GlobalId globalId{};
  std::array<uint64_t, 3> localId{};
  uint64_t linearLocalId = 0;
  uint32_t number = 0;  // on the Timeline
  uint32_t subGroup = 0;
  SliceId slice = 0;  // that it has in a warp, and goes on with after it
  Workspace* workspace = nullptr;
  enum class State : uint8_t { Ready, Waiting, Finished } state = State::Ready;
  bool active = false;
  uint8_t turnsToYield = 0;  // after so many more atomics it lets the others go on

  const Frame& frame() const { return workspace->frames.back(); }
};

// The values that one function of a work-item can name.
class Registers {
 public:
  Registers() = default;
  Registers(const ir::Program& program, Workspace& workspace, const PreparedFunction& function)
      : own_(workspace.registers.data() + function.firstRegister), constants_(program.constants.data()) {}
  Registers(const ir::Program& program, const WorkItem& item)
      : Registers(program, *item.workspace, *item.frame().function) {}

  const Lane* in(ir::Operand operand) const {
    return (operand & ir::kConstantBit) != 0 ? constants_ + (operand & ~ir::kConstantBit) : own_ + operand;
  }
  Lane* out(ir::Operand operand) const { return own_ + operand; }

 private:
  Lane* own_ = nullptr;
  const Lane* constants_ = nullptr;
};

// Gives the lanes that an operation has just made Unknown or Void the place where that happened.
inline void stampOrigins(Lane* lanes, unsigned count, LocationId location) {
  for (unsigned i = 0; i < count; ++i) {
    if ((lanes[i].kind == Kind::Unknown || lanes[i].kind == Kind::Void) && lanes[i].origin == 0)
      lanes[i].origin = location;
  }
}

}  // namespace clv::machine
