#include "reference/search/hazards.h"

#include <algorithm>
#include <bit>

namespace clv::search {
namespace {

using machine::Problem;

constexpr size_t kMostSuspects = 8;
// A tree over a smaller group has a single level.
constexpr uint64_t kLeastParallelGroup = 4;

uint32_t lineOf(const ir::Program& program, LocationId location) {
  return location < program.locations.size() ? program.locations[location].line : 0;
}

Hazard uninitialisedOutputOf(const ir::Program& program, const Attempt& attempt) {
  return {"uninitialised output", lineOf(program, attempt.firstUninitialised->origin),
          "a value that nothing has set reaches `" + attempt.uninitialisedIn + "`"};
}

// A mask of the dimensions in which the two work-items of a race differ: in their groups, or else in their
// local ids.
struct Distance {
  uint8_t ofGroups = 0, ofLocalIds = 0;
};

Distance distanceIn(const machine::Finding& race, const NDRange& range) {
  Distance distance;
  for (unsigned d = 0; d < 3 && race.workItem && race.note && race.note->workItem; ++d) {
    const uint64_t a = (*race.workItem)[d] - range.offset[d], b = (*race.note->workItem)[d] - range.offset[d];
    if (a != b)
      (a / range.local[d] != b / range.local[d] ? distance.ofGroups : distance.ofLocalIds) |= 1U << d;
  }
  return distance;
}

bool hasEdgeValues(const Setup& setup) {
  return std::ranges::any_of(setup.arguments, [](const ArgumentSpec& argument) {
    return argument.content && argument.content->mode == Content::Mode::Edges;
  });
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
  if (attempt.firstUninitialised) hazards.push_back(uninitialisedOutputOf(program, attempt));
  return hazards;
}

// Nobody launches work-items that the kernel cannot tell apart.
bool HazardWatch::isPlausible(const NDRange& range) const {
  const Variation& ids = space_.use.ids;
  for (unsigned d = 0; d < range.dimensions && !space_.fixesRange(); ++d) {
    const auto asks = [&](uint8_t mask) { return ((mask | ids.globalIds) >> d & 1) != 0; };
    if (range.local[d] > 1 && !asks(ids.localIds) && !space_.fixesGroup()) return false;
    if (range.groups(d) > 1 && !asks(ids.groupIds)) return false;
  }
  return true;
}

// What the addresses of the two accesses of a race come from.
Flow HazardWatch::addressesOf(const machine::Finding& race) const {
  Flow flow;
  for (const uint32_t function : space_.prepared.reachable) {
    for (const ir::Instruction& instruction : space_.request.program.functions[function].code) {
      const bool takesPart =
          instruction.location == race.location || (race.note && instruction.location == race.note->location);
      if (!takesPart || instruction.op < ir::Op::Load || instruction.op == ir::Op::RequireValue) continue;
      const bool isPlain = instruction.op == ir::Op::Load || instruction.op == ir::Op::Store ||
                           instruction.op == ir::Op::Atomic;
      flow.add(isPlain ? space_.use.flow.of(function, instruction.a)
                       : space_.use.flow.into(function, instruction));
    }
  }
  return flow;
}

std::vector<Input> HazardWatch::chosenInputsIn(const Flow& flow) const {
  const std::vector<Input>& inputs = space_.use.flow.inputs();
  std::vector<Input> chosen;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (flow.inputs[i] && !space_.fixed(inputs[i].parameter).content) chosen.push_back(inputs[i]);
  }
  return chosen;
}

// The address tells the two work-items apart, and they meet all the same: a pitch is too short for our range.
bool HazardWatch::comesOfShortPitch(const machine::Finding& race, const Flow& addresses,
                                    const NDRange& range) const {
  const Variation& ids = addresses.variation;
  const auto [ofGroups, ofLocalIds] = distanceIn(race, range);
  if ((ofGroups & ~(ids.globalIds | ids.groupIds)) != 0 ||
      (ofLocalIds & ~(ids.globalIds | ids.localIds)) != 0)
    return false;
  const std::vector<Input> chosen = chosenInputsIn(addresses);
  if (!chosen.empty())
    return std::ranges::all_of(chosen, [](const Input& each) { return each.scalar.has_value(); });
  // The pitch is a constant, and one row of work-items runs into the next.
  const bool isOneAccess = !race.note || race.note->location == race.location;
  return isOneAccess && !space_.fixesRange() &&
         std::popcount(static_cast<unsigned>(ofGroups | ofLocalIds)) > 1;
}

bool HazardWatch::mayHaveTooSmallGroup(const Attempt& attempt) const {
  return attempt.leavesLocalGaps && !space_.fixesGroup();
}

// It has several work-items wherever the kernel tells them apart: in a group, and in groups.
bool HazardWatch::isParallel(const Attempt& attempt) const {
  const NDRange& range = attempt.setup.range;
  const Variation& ids = space_.use.ids;
  const bool usesGroup = ids.localIds != 0 || space_.prepared.waits;
  return attempt.execution.activeWorkItems > 1 &&
         (range.groupSize() >= kLeastParallelGroup || !usesGroup ||
          (space_.fixesGroup() && range.groupSize() > 1)) &&
         (range.workItems() > range.groupSize() || (ids.globalIds | ids.groupIds) == 0);
}

void HazardWatch::add(const Attempt& attempt) {
  const machine::Execution& execution = attempt.execution;
  if (attempt.isDefined() && isParallel(attempt) && !execution.sameValueRace) {
    for (size_t block = 0; block < reachedInParallel_.size(); ++block)
      reachedInParallel_[block] = reachedInParallel_[block] || execution.reachedBlocks[block];
  }
  // Few kernels are written for a global offset.
  const NDRange& range = attempt.setup.range;
  if (!isPlausible(range) || (range.offset != decltype(range.offset){} && !space_.fixesRange())) return;
  if (attempt.isDefined() && !localFenceRace_) localFenceRace_ = execution.localFenceRace;
  // Where a whole buffer is unset, the likelier cause is a mode that we guessed and that nobody uses.
  if (attempt.mixesUninitialised && !hasEdgeValues(attempt.setup) && !mayHaveTooSmallGroup(attempt))
    partlyUninitialised_.emplace_back(range, uninitialisedOutputOf(space_.request.program, attempt));
  const std::optional<machine::Finding>& finding =
      attempt.isDefined() ? execution.sameValueRace : execution.finding;
  if (!finding || !finding->isUndefined() || suspects_.size() == kMostSuspects) return;
  const auto isAlike = [&](const Suspect& each) {
    return each.finding.problem == finding->problem && each.finding.location == finding->location;
  };
  if ((finding->problem == Problem::Race || finding->problem == Problem::Divergence) &&
      std::ranges::none_of(suspects_, isAlike))
    suspects_.push_back({*finding, attempt.setup.range, execution.reachedBlocks});
}

bool HazardWatch::isNeverReachedInParallel(const Suspect& suspect) const {
  for (size_t block = 0; block < reachedInParallel_.size(); ++block) {
    if (suspect.reachedBlocks[block] && !reachedInParallel_[block]) return true;
  }
  return false;
}

bool HazardWatch::isRealRace(const Suspect& suspect, const Attempt& best) const {
  const machine::Finding& race = suspect.finding;
  const Distance distance = distanceIn(race, suspect.range);
  const bool isTwoAccesses = race.note && race.note->location != race.location;
  // Its author has taken a barrier to hold back other groups too.
  if (distance.ofGroups != 0 && space_.prepared.waits && isTwoAccesses)
    return isNeverReachedInParallel(suspect);
  const Flow addresses = addressesOf(race);
  if (!chosenInputsIn(addresses).empty() || comesOfShortPitch(race, addresses, suspect.range)) return false;
  if (race.argument && space_.parameters[*race.argument].space != ir::Space::Local)
    return isNeverReachedInParallel(suspect);
  // The kernel was written for groups that do not reach in that direction.
  const uint8_t localIds = space_.use.ids.localIds;
  if (localIds != 0 && distance.ofLocalIds != 0 && (distance.ofLocalIds & localIds) == 0) return false;
  // The groups that escape it are too small to fill the array, and show nothing.
  if (isTwoAccesses && best.leavesLocalGaps && best.firstUninitialised && best.pinned == 0) return true;
  // The same group is defined if a loop has a single round.
  return (isTwoAccesses && suspect.range.local == best.setup.range.local) ||
         isNeverReachedInParallel(suspect);
}

bool HazardWatch::isReal(const Suspect& suspect, const Attempt& best) const {
  if (suspect.finding.problem == Problem::Race) return isRealRace(suspect, best);
  // The same range is defined once a size is a multiple of the group, or all the data agree.
  return suspect.range == best.setup.range || isNeverReachedInParallel(suspect);
}

std::vector<Hazard> HazardWatch::hazardsBeside(const Attempt& best) const {
  const ir::Program& program = space_.request.program;
  std::vector<Hazard> hazards;
  // Launches that are undefined in several places mostly have one bug.
  const auto real = std::ranges::find_if(suspects_, [&](const Suspect& each) { return isReal(each, best); });
  const std::optional<machine::Finding>& borne = best.execution.sameValueRace;
  if (borne && isPlausible(best.setup.range) &&
      !comesOfShortPitch(*borne, addressesOf(*borne), best.setup.range)) {
    hazards.push_back(hazardOf(program, *borne));
  } else if (real != suspects_.end()) {
    hazards.push_back(hazardOf(program, real->finding));
  }
  if (const auto& race = localFenceRace_ ? localFenceRace_ : best.execution.localFenceRace)
    hazards.push_back(hazardOf(program, *race));
  const auto partly =
      std::ranges::find(partlyUninitialised_, best.setup.range, &std::pair<NDRange, Hazard>::first);
  if (best.firstUninitialised) {
    if (!mayHaveTooSmallGroup(best)) hazards.push_back(uninitialisedOutputOf(program, best));
  } else if (partly != partlyUninitialised_.end()) {
    hazards.push_back(partly->second);
  }
  return hazards;
}

}  // namespace clv::search
