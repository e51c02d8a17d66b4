// The programs of a recording, as cases.
#pragma once

#include <functional>
#include <string>

#include "runner/model/case.h"
#include "runner/store/recording/recording.h"

namespace clv::source {

// Gives the open case `input` its program and its launches. `tell` hears of each kernel that has none.
void setRecordedProgram(Case& input, const store::RecordedProgram& recorded,
                        const std::function<void(const std::string&)>& tell);

}  // namespace clv::source
