#include "runner/pipeline/cases.h"

namespace clv::pipeline {
namespace {

// A kernel that a sequence launches is judged there, and alone only if it has launches of its own.
std::vector<std::string> kernelsAndSequences(const dataset::WorkUnit& unit, std::vector<std::string> names) {
  if (names.empty()) return names;
  for (const auto& [name, pins] : unit.pins) {
    const std::set<std::string> steps = launch::kernelsOfSteps(pins);
    if (steps.empty()) continue;
    std::erase(names, name);
    std::erase_if(names, [&](const std::string& kernel) {
      return steps.contains(kernel) && !unit.pins.contains(kernel);
    });
    names.push_back(name);
  }
  return names;
}

}  // namespace

std::vector<Case> casesOf(const dataset::WorkUnit& unit, const std::vector<std::string>& kernelNames,
                          const dataset::Selection& selection) {
  std::vector<Case> cases;
  cases.reserve(unit.members.size());
  for (const dataset::Member& member : unit.members)
    cases.push_back({member.id, member.kernel, &member.source});
  if (cases.empty()) {
    for (const std::string& kernel : kernelsAndSequences(unit, kernelNames))
      cases.push_back({dataset::caseId(unit, kernel), kernel});
  }
  if (cases.empty()) cases.push_back({dataset::caseId(unit, ""), ""});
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
