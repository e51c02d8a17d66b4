// A program's id, which must be the same in every run of an application, and on every machine. It is a hash
// of the sources, options and included files, less -I folders and absolute paths in -D values and # lines.
#pragma once

#include <string>

#include "runner/store/recording/recording.h"

namespace clv::record {

// Case ids and baselines rest on it, so what goes into it cannot change.
std::string idOfProgram(const store::RecordedProgram& program);

}  // namespace clv::record
