// Images and printf: between the machine's memory and the builtins that model them.
#pragma once

#include "reference/machine/launch_state.h"
#include "reference/machine/work_item.h"

namespace clv::machine {

void accessImage(LaunchState& state, const ir::Instruction& instruction, const Registers& registers);
void print(LaunchState& state, const WorkItem& item, const ir::Instruction& instruction,
           const Registers& registers);

}  // namespace clv::machine
