// Where the two sides of a branch meet again.
#pragma once

#include "reference/program/program.h"

namespace clv::frontend {

// Sets Block::join. It stays kNoBlock in a block that returns, or from which no path does.
void findJoins(ir::Function& function);

}  // namespace clv::frontend
