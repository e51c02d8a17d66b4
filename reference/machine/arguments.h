// Gives a launch's arguments their memory, and gathers that memory again afterwards.
//
// Each view becomes an object of its own, filled from the memory object behind it, so that its bounds are
// checked like those of any object. Arguments with equal views share that object, and so see each other's
// stores. Views that only overlap need not: OpenCL lets a driver copy a sub-buffer, and leaves it undefined
// to write through one while another is in use (overlap_checker.h). When the launch has ended, what it
// wrote through each view is stored back.
#pragma once

#include <vector>

#include "reference/machine/launch_state.h"

namespace clv::machine {

// Adds an object for each parameter, and sets LaunchState::pointers.
void bindArguments(LaunchState& state);
// Execution::memory, for a launch whose arguments are all bound.
std::vector<Object> collectMemory(LaunchState& state);

// Stores in `object` what earlier launches wrote to `earlier` from `offset` on. Returns the steps taken.
uint64_t inherit(Object& earlier, uint64_t offset, Object& object);

}  // namespace clv::machine
