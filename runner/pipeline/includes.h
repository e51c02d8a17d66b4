// Keeps the files that a source includes, and puts them back for a replay.
#pragma once

#include <string>

#include "runner/dataset/unit.h"
#include "runner/store/record.h"

namespace clv::pipeline {

// With every file that an #include line could name, whichever way the conditions go on a device. Files named
// by an absolute path are left where they are.
store::Program programOf(const dataset::WorkUnit& unit);

// Writes the program's includes under `root`, and points the unit's path and -I options there.
void restoreIncludes(const store::Program& program, const std::string& root, dataset::WorkUnit& unit);

}  // namespace clv::pipeline
