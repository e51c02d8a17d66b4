// The SPIR-V modules of a session's programs, and the doubt that falls on them before it falls on a driver.
//
// They are made in a reference's worker of their own, so that the search goes on meanwhile, and so that only
// this worker's sandbox has room for the tools.
#pragma once

#include <optional>
#include <string>

#include "runner/model/device.h"
#include "runner/planner/planner.h"
#include "runner/session/prepared_program.h"
#include "runner/session/review.h"

namespace clv::session {

class SpirvModules {
 public:
  // Of a valid source. It holds until the next call. Throws std::runtime_error if a tool is missing.
  const planner::Translation& of(const PreparedProgram& prepared, const DeviceDescription& device);

  // For a fault that the last module has met. It is excused unless the translator can read the module back.
  // If it is a launch's, it is also excused where the machine, given that code, does other than the source
  // does.
  void doubt(Outcome& fault, const Review* launch = nullptr);

  void dismissWorker() { translator_.reset(); }

 private:
  template <class Request>
  planner::Translation translate(const Request& request);

  std::optional<planner::Planner> translator_;
  std::optional<planner::SpirvRequest> request_;  // the last
  planner::Translation module_;
};

// If there is no module.
std::optional<Outcome> outcomeOf(const planner::Translation& translation);

}  // namespace clv::session
