// Waits for a launch's memory without ever waiting for the application.
//
// The reads may depend on something that the application does only after its call has returned, such as
// setting a user event. Then a thread of ours takes over, and the launch is held back by a user event of ours
// until it has been written.
#pragma once

#include <memory>
#include <vector>

#include "runner/tools/record/layer/capture.h"

namespace clv::record {

// Returns the events that the launch must also wait for. The caller releases them.
std::vector<cl_event> finishOrDefer(const std::shared_ptr<Capture>& capture, cl_command_queue queue);

}  // namespace clv::record
