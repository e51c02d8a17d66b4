#include "reference/search/hazards.h"

#include <algorithm>

namespace clv::search {
namespace {

using machine::Problem;

constexpr size_t kMostSuspects = 8;

uint32_t lineOf(const ir::Program& program, LocationId location) {
  return location < program.locations.size() ? program.locations[location].line : 0;
}

Hazard uninitialisedOutputOf(const ir::Program& program, const Attempt& attempt) {
  return {"uninitialised output", lineOf(program, attempt.firstUninitialised->origin),
          "a value that nothing has set reaches `" + attempt.uninitialisedIn + "`"};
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

// Whether the address of an access there depends on an argument that we chose.
bool HazardWatch::hangsOnInputs(LocationId access) const {
  const std::vector<Input>& inputs = space_.use.flow.inputs();
  for (const uint32_t function : space_.prepared.reachable) {
    for (const ir::Instruction& instruction : space_.request.program.functions[function].code) {
      if (instruction.location != access) continue;
      const bool isPlain = instruction.op == ir::Op::Load || instruction.op == ir::Op::Store ||
                           instruction.op == ir::Op::Atomic;
      const Flow flow =
          isPlain ? space_.use.flow.of(function, instruction.a) : space_.use.flow.into(function, instruction);
      for (size_t i = 0; i < inputs.size() && instruction.op >= ir::Op::Load; ++i) {
        if (flow.inputs[i] && !space_.fixed(inputs[i].parameter).content) return true;
      }
    }
  }
  return false;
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
  if (attempt.isDefined() && isParallel(attempt) && !execution.sameValueRace) {
    for (size_t block = 0; block < reachedInParallel_.size(); ++block)
      reachedInParallel_[block] = reachedInParallel_[block] || execution.reachedBlocks[block];
  }
  // Few kernels are written for a global offset.
  const NDRange& range = attempt.setup.range;
  if (!isPlausible(range) || (range.offset != decltype(range.offset){} && !space_.fixesRange())) return;
  if (attempt.isDefined() && !localFenceRace_) localFenceRace_ = execution.localFenceRace;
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

bool HazardWatch::isReal(const Suspect& suspect, const Attempt& best) const {
  const machine::Finding& finding = suspect.finding;
  // The same range is defined once a size is a multiple of the group, or all the data agree.
  if (finding.problem == Problem::Divergence && suspect.range == best.setup.range) return true;
  if (finding.problem == Problem::Race &&
      (hangsOnInputs(finding.location) || (finding.note && hangsOnInputs(finding.note->location))))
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
  if (best.execution.sameValueRace && isPlausible(best.setup.range)) {
    hazards.push_back(hazardOf(program, *best.execution.sameValueRace));
  } else if (real != suspects_.end()) {
    hazards.push_back(hazardOf(program, real->finding));
  }
  if (const auto& race = localFenceRace_ ? localFenceRace_ : best.execution.localFenceRace)
    hazards.push_back(hazardOf(program, *race));
  if (best.firstUninitialised && (!best.leavesLocalGaps || space_.fixesGroup()))
    hazards.push_back(uninitialisedOutputOf(program, best));
  return hazards;
}

}  // namespace clv::search
