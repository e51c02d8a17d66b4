// What it takes to carry a reproducer to another device, or to piglit.
#pragma once

#include "runner/tools/repro/shrink.h"

namespace clv::repro {

// Where the fault shows all the same, it also widens the allowed results to those of a device that flushes
// subnormals.
Needs findNeeds(Tester& tester, Evidence& evidence);

// piglit passes a struct, or the size of local memory, only as a vector of the same size.
constexpr uint64_t kLargestVectorBytes = 128;
bool piglitCanPass(const Argument& argument);
// The best, with local arrays and pointers to structs in place of the arguments that piglit cannot pass.
// Nothing if it has none, or if the fault goes with them.
std::optional<Evidence> withPlainArguments(Reducer& reducer);

}  // namespace clv::repro
