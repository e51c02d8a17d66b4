// A program as the reference has read it for one device.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "runner/model/case.h"
#include "runner/planner/protocol.h"
#include "runner/session/fusion.h"

namespace clv::session {

struct PreparedProgram {
  std::shared_ptr<const Program> program;  // with the files that it includes
  frontend::CompileRequest request;        // with the device's macros
  planner::Reading reading;
  std::optional<Outcome> settled;  // why none of its kernels will be launched
  std::string restoredRoot;        // where the copies of its included files lie, if it has any
  std::optional<Fusion> fusion;    // what the driver gets in place of the source

  Route route() const { return program ? program->route : Route::Source; }
  const std::string& textForDriver() const { return fusion ? fusion->source() : request.source; }
  bool fuses(const std::string& kernel) const { return fusion && fusion->has(kernel); }
  bool isForbidden() const { return reading.facts.status == frontend::SourceFacts::Status::Forbidden; }
};

// Whether the source has the case's kernel, or each that its sequences launch.
inline bool hasKernelsOf(const Case& each, const planner::Reading& reading) {
  std::set<std::string> missing = kernelsOfSteps(each.launches);
  if (missing.empty()) missing = {each.kernel};
  for (const std::string& name : reading.facts.kernelNames) missing.erase(name);
  return missing.empty();
}

}  // namespace clv::session
