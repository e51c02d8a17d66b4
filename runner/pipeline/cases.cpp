#include "runner/pipeline/cases.h"

#include "runner/dataset/case_names.h"

namespace clv::pipeline {

std::vector<Case> casesOf(const dataset::WorkUnit& unit, const std::vector<std::string>& kernelNames,
                          const dataset::Selection& selection) {
  std::vector<Case> cases;
  cases.reserve(unit.members.size());
  for (const dataset::Member& member : unit.members)
    cases.push_back({member.id, member.kernel, &member.source});
  if (cases.empty()) {
    for (const std::string& kernel : dataset::caseNamesOf(unit, kernelNames))
      cases.push_back({dataset::caseId(unit, kernel), kernel});
  }
  std::erase_if(cases, [&](const Case& each) { return !selection.matches(each.id); });
  return cases;
}

std::vector<Case> casesOf(const Task& task, const std::vector<std::string>& kernelNames,
                          const dataset::Selection& selection) {
  if (task.recorded.empty()) return casesOf(task.unit, kernelNames, selection);
  std::vector<Case> cases;
  for (size_t i = 0; i < task.recorded.size(); ++i) {
    const RecordedCase& each = task.recorded[i];
    cases.push_back(
        {each.id, each.kernel, task.unit.members.empty() ? nullptr : &task.unit.members[i].source, &each});
  }
  return cases;
}

std::vector<launch::LaunchPin> pinsFor(const dataset::WorkUnit& unit, const std::string& kernel) {
  auto found = unit.pins.find(kernel);
  if (found == unit.pins.end()) found = unit.pins.find("");
  return found != unit.pins.end() ? found->second : std::vector<launch::LaunchPin>{};
}

}  // namespace clv::pipeline
