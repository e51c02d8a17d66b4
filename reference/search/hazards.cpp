#include "reference/search/hazards.h"

#include <algorithm>

namespace clv::search {
namespace {

using machine::Problem;

constexpr size_t kMostSuspects = 8;

uint32_t lineOf(const ir::Program& program, LocationId location) {
  return location < program.locations.size() ? program.locations[location].line : 0;
}

}  // namespace

Hazard hazardOf(const ir::Program& program, const machine::Finding& finding) {
  Hazard hazard{std::string(nameOf(finding.problem)), lineOf(program, finding.location), finding.message};
  if (const uint32_t other = finding.note ? lineOf(program, finding.note->location) : 0;
      other != 0 && other != hazard.line)
    hazard.message += " (see line " + std::to_string(other) + ")";
  return hazard;
}

std::vector<Hazard> hazardsIn(const ir::Program& program, const Attempt& attempt) {
  std::vector<Hazard> hazards;
  for (const auto* race : {&attempt.execution.sameValueRace, &attempt.execution.localFenceRace}) {
    if (*race) hazards.push_back(hazardOf(program, **race));
  }
  if (attempt.firstUninitialised) {
    hazards.push_back({"uninitialised output", lineOf(program, attempt.firstUninitialised->origin),
                       "a value that nothing has set reaches `" + attempt.uninitialisedIn + "`"});
  }
  return hazards;
}

// It has several work-items wherever the kernel tells them apart: in a group, and in groups.
bool HazardWatch::isParallel(const Attempt& attempt) const {
  const NDRange& range = attempt.setup.range;
  const Variation& ids = space_.use.ids;
  const bool usesGroup = ids.localIds != 0 || space_.prepared.waits;
  return attempt.execution.activeWorkItems > 1 && (range.groupSize() > 1 || !usesGroup) &&
         (range.workItems() > range.groupSize() || (ids.globalIds | ids.groupIds) == 0);
}

void HazardWatch::add(const Attempt& attempt) {
  const machine::Execution& execution = attempt.execution;
  if (attempt.isDefined()) {
    if (!localFenceRace_) localFenceRace_ = execution.localFenceRace;
    if (!isParallel(attempt) || execution.sameValueRace) return;
    for (size_t block = 0; block < reachedInParallel_.size(); ++block)
      reachedInParallel_[block] = reachedInParallel_[block] || execution.reachedBlocks[block];
    return;
  }
  const std::optional<machine::Finding>& finding = execution.finding;
  if (!finding || !finding->isUndefined() || !finding->workItem || suspects_.size() == kMostSuspects) return;
  const auto isAlike = [&](const Suspect& each) {
    return each.finding.problem == finding->problem && each.finding.location == finding->location;
  };
  if ((finding->problem == Problem::Race || finding->problem == Problem::Divergence) &&
      std::ranges::none_of(suspects_, isAlike))
    suspects_.push_back({*finding, attempt.setup.range, execution.reachedBlocks});
}

bool HazardWatch::isReal(const Suspect& suspect, const Attempt& best) const {
  const machine::Finding& finding = suspect.finding;
  // The same range is defined once a size is a multiple of the group, or all the data agree.
  if (finding.problem == Problem::Divergence && suspect.range == best.setup.range) return true;
  const ir::Instruction& instruction =
      space_.request.program.functions[finding.function].code[finding.instruction];
  if (finding.problem == Problem::Race && space_.use.flow.into(finding.function, instruction).inputs.any())
    return false;
  for (size_t block = 0; block < reachedInParallel_.size(); ++block) {
    if (suspect.reachedBlocks[block] && !reachedInParallel_[block]) return true;
  }
  return false;
}

std::vector<Hazard> HazardWatch::hazardsBeside(const Attempt& best) const {
  const ir::Program& program = space_.request.program;
  std::vector<Hazard> hazards;
  // Launches that are undefined in several places mostly have one bug.
  const auto real = std::ranges::find_if(suspects_, [&](const Suspect& each) { return isReal(each, best); });
  if (real != suspects_.end()) hazards.push_back(hazardOf(program, real->finding));
  if (localFenceRace_) hazards.push_back(hazardOf(program, *localFenceRace_));
  std::ranges::move(hazardsIn(program, best), std::back_inserter(hazards));
  return hazards;
}

}  // namespace clv::search
