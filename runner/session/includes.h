// Keeps the files that a source includes, and puts them back for a replay.
#pragma once

#include <string>

#include "runner/model/record.h"
#include "runner/source/unit.h"

namespace clv::session {

// With every file that an #include line could name, whichever way the conditions go on a device. Files named
// by an absolute path are left where they are.
Program programOf(const source::WorkUnit& unit);

// Writes the program's includes under `root`, and points the unit's path and -I options there.
void restoreIncludes(const Program& program, const std::string& root, source::WorkUnit& unit);

}  // namespace clv::session
