// The OpenCL C of a sweep.
#pragma once

#include <string>
#include <vector>

#include "reference/plan/launch_spec.h"
#include "runner/tools/sweep/inputs.h"

namespace clv::sweep {

// The extension that a device needs for this type, if any.
std::vector<std::string> featuresFor(Scalar type);

// The kernel `sweep`. Each buffer holds the lanes one after another, a value for each work-item. For all
// floats there is one input buffer, with the bits of each lane's first input.
std::string sweepKernel(const Subject& subject, const Inputs& inputs);

// The kernel `sweep` as an ordinary case, with which `repro` and `--replay` repeat a few calls.
std::string plainKernel(const Subject& subject);
// The directives for that. Each call has arguments for all of its lanes.
LaunchSpec plainLaunch(const Subject& subject, const std::vector<std::vector<Arguments>>& calls);

}  // namespace clv::sweep
