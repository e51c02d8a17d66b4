// The instructions that read and write registers alone.
#pragma once

#include "reference/machine/launch_state.h"
#include "reference/machine/work_item.h"

namespace clv::machine {

void computeInteger(LaunchState& state, const ir::Instruction& instruction, const Registers& registers);
void compareIntegers(Memory& memory, const ir::Instruction& instruction, const Registers& registers);
void offsetAddress(Memory& memory, const ir::Instruction& instruction, const Registers& registers);
void resizeInteger(const ir::Instruction& instruction, const Registers& registers);
void computeFloat(const FloatMode& mode, const ir::Instruction& instruction, const Registers& registers);
void convertLanes(const FloatMode& mode, const ir::Instruction& instruction, const Registers& registers);
void selectLanes(const ir::Instruction& instruction, const Registers& registers);
void extractLane(const ir::Instruction& instruction, const Registers& registers);
void insertLane(const ir::Instruction& instruction, const Registers& registers);
void repack(bool keepsBytes, const ir::Instruction& instruction, const Registers& registers);
// Returns its cost in steps.
uint64_t callBuiltin(LaunchState& state, const ir::Function& function, const ir::Instruction& instruction,
                     const Registers& registers);

// Compilers assume that a byte loaded as a bool is 0 or 1.
void requireBool(Lane& loaded);
// Compilers may take a call with an argument that has no value at all to be unreachable.
void requireDefinedArgument(const Lane* lanes, unsigned count);

}  // namespace clv::machine
