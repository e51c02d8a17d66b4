// The cases of a unit.
#pragma once

#include <string>
#include <vector>

#include "runner/session/task.h"

namespace clv::session {

struct Case {
  std::string id;
  std::string kernel;                      // empty where no kernel could be read
  const std::string* ownSource = nullptr;  // for a member of a shared program
  const RecordedCase* recorded = nullptr;  // in a replay
};

// The selected cases, given the kernels that the reference found in the unit's source.
std::vector<Case> casesOf(const source::WorkUnit& unit, const std::vector<std::string>& kernelNames,
                          const source::Selection& selection);

// The same, or those that the task repeats.
std::vector<Case> casesOf(const Task& task, const std::vector<std::string>& kernelNames,
                          const source::Selection& selection);

std::vector<LaunchSpec> specsFor(const source::WorkUnit& unit, const std::string& kernel);

}  // namespace clv::session
