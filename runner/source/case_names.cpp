#include "runner/source/case_names.h"

namespace clv::source {

// A kernel that a sequence launches is judged there, and alone only if it has launches of its own.
std::vector<std::string> caseNamesOf(const WorkUnit& unit, std::vector<std::string> kernels) {
  if (kernels.empty()) return {""};
  for (const auto& [name, specs] : unit.specs) {
    const std::set<std::string> steps = kernelsOfSteps(specs);
    if (steps.empty()) continue;
    std::erase(kernels, name);
    std::erase_if(kernels, [&](const std::string& kernel) {
      return steps.contains(kernel) && !unit.specs.contains(kernel);
    });
    kernels.push_back(name);
  }
  return kernels;
}

}  // namespace clv::source
