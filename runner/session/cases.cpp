#include "runner/session/cases.h"

#include "runner/source/case_names.h"

namespace clv::session {

std::vector<Case> casesOf(const source::WorkUnit& unit, const std::vector<std::string>& kernelNames,
                          const source::Selection& selection) {
  std::vector<Case> cases;
  cases.reserve(unit.members.size());
  for (const source::Member& member : unit.members)
    cases.push_back({member.id, member.kernel, &member.source});
  if (cases.empty()) {
    for (const std::string& kernel : source::caseNamesOf(unit, kernelNames))
      cases.push_back({source::caseId(unit, kernel), kernel});
  }
  std::erase_if(cases, [&](const Case& each) { return !selection.matches(each.id); });
  return cases;
}

std::vector<Case> casesOf(const Task& task, const std::vector<std::string>& kernelNames,
                          const source::Selection& selection) {
  if (task.recorded.empty()) return casesOf(task.unit, kernelNames, selection);
  std::vector<Case> cases;
  for (size_t i = 0; i < task.recorded.size(); ++i) {
    const RecordedCase& each = task.recorded[i];
    cases.push_back(
        {each.id, each.kernel, task.unit.members.empty() ? nullptr : &task.unit.members[i].source, &each});
  }
  return cases;
}

std::vector<LaunchSpec> specsFor(const source::WorkUnit& unit, const std::string& kernel) {
  auto found = unit.specs.find(kernel);
  if (found == unit.specs.end()) found = unit.specs.find("");
  return found != unit.specs.end() ? found->second : std::vector<LaunchSpec>{};
}

}  // namespace clv::session
