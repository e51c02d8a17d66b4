// The shortcuts (shortcuts.h) over whole columns.
#pragma once

#include "reference/machine/columns.h"

namespace clv::machine {

// False if some member needs the general operation. The result is then anything.
bool takeShortcut(const ShortStep& step, Columns& columns, const FloatMode& mode);

}  // namespace clv::machine
