#include "runner/dataset/case_names.h"

namespace clv::dataset {

// A kernel that a sequence launches is judged there, and alone only if it has launches of its own.
std::vector<std::string> caseNamesOf(const WorkUnit& unit, std::vector<std::string> kernels) {
  if (kernels.empty()) return {""};
  for (const auto& [name, pins] : unit.pins) {
    const std::set<std::string> steps = launch::kernelsOfSteps(pins);
    if (steps.empty()) continue;
    std::erase(kernels, name);
    std::erase_if(kernels, [&](const std::string& kernel) {
      return steps.contains(kernel) && !unit.pins.contains(kernel);
    });
    kernels.push_back(name);
  }
  return kernels;
}

}  // namespace clv::dataset
