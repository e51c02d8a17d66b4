#pragma once

#include <cstdint>

#include "reference/machine/work_item.h"

namespace clv::machine {

// The facets (trace.h) of an operation that has just run, by its first lane.
uint8_t facetsOf(const ir::Program& program, const ir::Function& function, const ir::Instruction& instruction,
                 const Registers& registers);

// For a comparison, likewise: its second operand less its first.
double gapOf(const ir::Instruction& comparison, const Registers& registers);

}  // namespace clv::machine
