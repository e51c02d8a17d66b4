#include "runner/report/summary.h"

#include <algorithm>

namespace clv::report {

void Groups::add(const std::string& title, const std::string& id) {
  constexpr size_t kMostGroups = 1000;
  const std::string key = groups_.size() < kMostGroups || groups_.contains(title) ? title : "Rarer kinds";
  ++groups_.try_emplace(key, Group{key, 0, id}).first->second.cases;
}

std::vector<Group> Groups::commonestFirst() const {
  std::vector<Group> sorted;
  sorted.reserve(groups_.size());
  for (const auto& [title, group] : groups_) sorted.push_back(group);
  std::stable_sort(sorted.begin(), sorted.end(),
                   [](const Group& a, const Group& b) { return a.cases > b.cases; });
  return sorted;
}

void Summary::add(const Entry& entry) {
  const Result& result = entry.record.result;
  const Verdict verdict = result.outcome.verdict;
  const std::optional<Accuracy>& accuracy = result.outcome.accuracy;
  ++cases;
  ++verdicts[static_cast<size_t>(verdict)];
  // A benchmark's inputs are all ordinary, so its error says little of the builtin's.
  const bool isMeasured = accuracy && !entry.isBenchmark;
  measured += isMeasured ? 1 : 0;
  if (result.outcome.sweep)
    sweeps.push_back({.id = result.id,
                      .outcome = {.verdict = verdict, .accuracy = accuracy, .sweep = result.outcome.sweep}});
  for (const Hazard& hazard : result.outcome.hazards) hazards.add(hazard.kind, result.id);
  if (!isDriverFault(verdict)) {
    if (verdict == Verdict::Warn) return warnings.add(entry.cause, result.id);
    if (verdict != Verdict::Pass) unchecked.add(std::string(nameOf(verdict)) + ": " + entry.cause, result.id);
    return;
  }
  faults.add(entry.cause, result.id);
  knownFaults += entry.failsTheJob ? 0 : 1;
  if (!isMeasured || !accuracy->allowed || accuracy->worst <= *accuracy->allowed) return;
  const std::string scalar = accuracy->type.substr(0, accuracy->type.find_first_of("123468"));
  Accuracy& worst = beyondBound[accuracy->builtin + " " + scalar];
  if (accuracy->worst > worst.worst) worst = *accuracy;
}

}  // namespace clv::report
