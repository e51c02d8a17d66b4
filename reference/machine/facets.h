#pragma once

#include <cstdint>

#include "reference/machine/work_item.h"

namespace clv::machine {

// The facets (trace.h) of an operation that has just run, by its first lane. None for a comparison.
uint8_t facetsOf(const ir::Program& program, const ir::Function& function, const ir::Instruction& instruction,
                 const Registers& registers);

// Whether no operands can add to the facets and the gap of the comparison with this index.
inline bool hasShownAll(const Trace& trace, uint32_t index) {
  return trace.facets[index] == (facet::kRelations | facet::kSignBit);
}
void noteComparison(Trace& trace, uint32_t index, const ir::Instruction& comparison, const Lane& a,
                    const Lane& b);

}  // namespace clv::machine
