// Whether two plans of one launch can both be right.
#pragma once

#include "reference/plan/plan.h"

namespace clv::judge {

// True if some value has nothing in common between them. Their buffers may differ in length.
bool contradict(const PlannedTrial& a, const PlannedTrial& b);

// `other` is a plan of the same launch. Gives it the buffers of `trial`, unless it needs longer ones.
bool fitToTrial(PlannedTrial& other, const Trial& trial);

}  // namespace clv::judge
