// Fills shared programs again, after a shard or a replay has taken their members apart.
#pragma once

#include <memory>

#include "runner/session/task.h"

namespace clv::session {

// The same cases. Members change places only among those of one file.
std::unique_ptr<TaskSource> shareProgramsAmong(std::unique_ptr<TaskSource> tasks);

}  // namespace clv::session
