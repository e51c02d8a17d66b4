// Which of a file's cases a run takes.
#pragma once

#include <vector>

#include "runner/model/case.h"
#include "runner/planner/planner.h"

namespace clv::session {

// The selected ones. If there is any, also those whose launches do not fit their kernel, settled as errors: a
// filter must not hide a mistake in a file that it takes. `source` is null if it cannot be launched.
std::vector<Case> selectedCases(std::vector<Case> cases, const Selection& selection,
                                const frontend::CompileRequest* source, planner::Planner& planner);

}  // namespace clv::session
