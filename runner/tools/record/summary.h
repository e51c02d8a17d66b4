// What `record` says when the application has ended.
#pragma once

#include <cstdint>
#include <ostream>

#include "runner/tools/record/record.h"
#include "runner/tools/record/run_state.h"

namespace clv::record {

// Throws std::runtime_error if the recording cannot be read.
void writeSummary(const Request& request, const RunState& state, uint64_t dataBytes,
                  const process::Death& death, std::ostream& out);

}  // namespace clv::record
