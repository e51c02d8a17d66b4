#include "runner/report/summary.h"

#include <algorithm>
#include <tuple>

#include "runner/report/claims.h"

namespace clv::report {
namespace {

// Greater for a worse one, and 0 for none.
int weightOf(const std::optional<Diagnosis>& diagnosis) {
  return diagnosis ? static_cast<int>(kSeverityNames.size()) - static_cast<int>(diagnosis->severity) : 0;
}

}  // namespace

// `alone` is the group that the case would make by itself.
void Groups::count(const std::string& key, const Group& alone) {
  constexpr size_t kMostGroups = 1000;
  const bool hasRoom = groups_.size() < kMostGroups || groups_.contains(key);
  Group& group = groups_[hasRoom ? key : ""];
  Group joined = group.cases == 0 || alone.urgency > group.urgency ? alone : group;
  joined.place = group.cases == 0 ? groups_.size() : group.place;
  joined.cases = group.cases + 1;
  joined.newFaults = group.newFaults + alone.newFaults;
  joined.failing = group.failing + alone.failing;
  if (!hasRoom) joined.title = "Rarer kinds";
  group = std::move(joined);
}

void Groups::add(const std::string& title, const std::string& id) {
  count(title, {.title = title, .example = id});
}

void Groups::add(const Entry& entry) {
  const std::optional<Diagnosis>& diagnosis = entry.record.diagnosis;
  count(groupOf(entry),
        {.newFaults = entry.isNewFault ? 1U : 0U,
         .failing = entry.failsTheJob ? 1U : 0U,
         .title = entry.cause,
         .example = entry.record.result.id,
         .diagnosis = diagnosis,
         .commands = entry.commands,
         .urgency = 4 * weightOf(diagnosis) + (entry.isNewFault ? 2 : 0) + (entry.failsTheJob ? 1 : 0)});
}

std::vector<Group> Groups::worstFirst() const {
  std::vector<Group> sorted;
  sorted.reserve(groups_.size());
  for (const auto& [key, group] : groups_) sorted.push_back(group);
  const auto rankOf = [](const Group& group) { return std::tuple(group.urgency, group.cases, ~group.place); };
  std::sort(sorted.begin(), sorted.end(),
            [&](const Group& a, const Group& b) { return rankOf(a) > rankOf(b); });
  return sorted;
}

Summary::Summary(const Device& device) : claims(claimsOf(device)), claimCounts(claims.size()) {}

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
  for (const size_t claim : entry.claims) {
    ClaimCounts& counts = claimCounts[claim];
    ++(verdict == Verdict::Pass ? counts.passes : verdict == Verdict::Warn ? counts.warnings : counts.faults);
  }
  practicalPasses += isPracticalPass(result.outcome) ? 1 : 0;
  for (const std::string& kind : kindsOfHazards(result.outcome)) hazards.add(kind, result.id);
  if (!isDriverFault(verdict)) {
    if (verdict == Verdict::Warn) return warnings.add(entry);
    if (verdict != Verdict::Pass) unchecked.add(std::string(nameOf(verdict)) + ": " + entry.cause, result.id);
    return;
  }
  faults.add(entry);
  newFaults += entry.isNewFault ? 1 : 0;
  knownFaults += entry.failsTheJob ? 0 : 1;
  if (!isMeasured || !accuracy->allowed || accuracy->worst <= *accuracy->allowed) return;
  const std::string scalar = accuracy->type.substr(0, accuracy->type.find_first_of("123468"));
  Accuracy& worst = beyondBound[accuracy->builtin + " " + scalar];
  if (accuracy->worst > worst.worst) worst = *accuracy;
}

}  // namespace clv::report
