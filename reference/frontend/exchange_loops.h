// Recognises the parts of the loop in which programs update a place by compare-exchange.
#pragma once

#include "reference/program/program.h"

namespace clv::frontend {

// Sets kExchangesFloat. The plain load that gives such a loop its first guess becomes an atomic one: it races
// in name only, since the exchange checks what it read.
void markExchangeLoops(ir::Function& function);

}  // namespace clv::frontend
