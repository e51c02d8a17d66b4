// The work-item functions.
#pragma once

#include "reference/machine/machine.h"
#include "reference/machine/work_item.h"

namespace clv::machine {

uint64_t answerQuery(ir::Query query, uint64_t dimension, const Invocation& invocation, const WorkItem& item);
// Stops the launch if the mapping of work-items to sub-groups is not known.
uint32_t requireSubGroupSize(const Invocation& invocation);

}  // namespace clv::machine
