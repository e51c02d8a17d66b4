// Which change suits which complaint. The changes themselves are in mutations.cpp.
#include "reference/search/mutator.h"

#include <algorithm>
#include <cmath>

#include "reference/program/operands.h"
#include "reference/search/first_guesses.h"

namespace clv::search {

using machine::Problem;

void Mutator::begin(const Attempt& attempt, const Flow& suspects) {
  guess_ = attempt.guess;
  range_ = attempt.setup.range;
  suspectKnobs_.clear();
  suspectContents_.clear();
  const std::vector<Input>& inputs = space_.use.flow.inputs();
  const std::vector<Knob>& knobs = space_.use.knobs;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!suspects.inputs[i]) continue;
    const auto knob =
        std::find_if(knobs.begin(), knobs.end(), [&](const Knob& k) { return k.input == inputs[i]; });
    if (knob != knobs.end()) {
      suspectKnobs_.push_back(knob - knobs.begin());
    } else {
      suspectContents_.push_back(inputs[i].parameter);
    }
  }
  // Flow through branches is not tracked, so whatever steers one is sometimes a suspect too.
  if (suspects.inputs.any() && random_.percent(70)) return;
  for (size_t k = 0; k < knobs.size(); ++k) {
    if (knobs[k].use.steers || knobs[k].use.isSize()) suspectKnobs_.push_back(k);
  }
  for (size_t i = 0; i < space_.parameters.size(); ++i) {
    const InputUse& use = space_.use.parameters[i].contents;
    if (use.steers || use.isSize()) suspectContents_.push_back(i);
  }
}

// A suspect that was left to its argument's random content keeps the value that it got.
void Mutator::adoptValues(const Attempt& attempt) {
  for (const size_t k : suspectKnobs_) {
    const Knob& knob = space_.use.knobs[k];
    if (guess_.knobs[k] || !attempt.contents[knob.input.parameter]) continue;
    const uint64_t bits = attempt.contents[knob.input.parameter]->scalar(*knob.input.scalar, knob.type);
    if (const double value = numberOf(bits, knob.type); std::isfinite(value)) guess_.knobs[k] = Number{value};
  }
}

void Mutator::repairRace() {
  const uint64_t roll = random_.below(100);
  if (roll < 30 && changeInput(Direction::Up)) return;
  if (roll < 55 && changeInput(Direction::Any)) return;
  if (roll < 65 && changeAllKnobs(Direction::Any)) return;
  if (roll < 85) return collapseRange();
  changeGroup(Direction::Any);
}

void Mutator::repairBounds(const machine::Finding& finding) {
  const bool isImage =
      finding.argument && space_.parameters[*finding.argument].kind == ir::ParameterKind::Image;
  const bool isHostBuffer =
      finding.argument && space_.parameters[*finding.argument].space != ir::Space::Local;
  const uint64_t roll = random_.below(100);
  if (isImage && roll < 50 &&
      resizeImages(random_.percent(50) ? finding.argument : std::nullopt, Direction::Up))
    return;
  if (finding.offset < 0 || isImage) {
    if (roll < (isImage ? 65U : 35U)) return shiftRange();
    if (roll < 85 && changeInput(Direction::Any)) return;
    if (roll < 92 && changeAllKnobs(Direction::Any)) return;
    return changeGroup(Direction::Any);
  }
  if (roll < (isHostBuffer ? 10U : 35U)) return changeGroup(Direction::Down);
  if (roll < 65 && changeInput(Direction::Down)) return;
  if (roll < 80 && changeInput(Direction::Any)) return;
  if (roll < 90 && changeAllKnobs(Direction::Down)) return;
  random_.percent(50) ? collapseRange() : changeGroup(Direction::Any);
}

Guess Mutator::repair(const Attempt& attempt) {
  const machine::Finding finding =
      (attempt.isDefined() ? attempt.execution.sameValueRace : attempt.execution.finding)
          .value_or(machine::Finding{.problem = Problem::OutOfMemory});
  const std::vector<ir::Instruction>& code = space_.request.program.functions[finding.function].code;
  begin(attempt, finding.workItem || finding.problem == Problem::Race
                     ? space_.use.flow.into(finding.function, code[finding.instruction])
                     : Flow{});
  const uint64_t roll = random_.below(100);
  switch (finding.problem) {
    case Problem::Race: repairRace(); break;
    case Problem::OutOfRoom:
    case Problem::OutOfBounds: repairBounds(finding); break;
    case Problem::Misaligned:
      if (roll >= 70 || !alignKnobs()) changeAnything();
      break;
    case Problem::OutOfSteps:
    case Problem::OutOfMemory:
      if (roll < 35 && changeAllKnobs(Direction::Down)) break;
      if (roll < 55 && changeInput(Direction::Down)) break;
      if (roll < 70 && changeInput(Direction::Any)) break;
      roll % 2 == 0 ? changeGroupCount(Direction::Down) : changeGroup(Direction::Down);
      break;
    case Problem::SignedOverflow:
      if (roll < 60 && changeInput(Direction::Down)) break;
      if (roll >= 80 || !changeAllKnobs(Direction::Down)) changeAnything();
      break;
    case Problem::DivisionByZero:
      if (roll >= 60 || !changeInput(Direction::Up)) changeAnything();
      break;
    case Problem::Undecided:
      if (roll < 25 && changeAllFloats()) break;
      if (roll < 40 && changeAllKnobs(Direction::Down)) break;
      if (roll >= 80 || !changeInput(Direction::Any)) changeAnything();
      break;
    default: changeAnything();
  }
  return guess_;
}

Guess Mutator::widen(const Attempt& attempt) {
  begin(attempt, {});
  const uint64_t roll = random_.below(100);
  if (range_.workItems() >= kManyWorkItems && roll < 70) {
    // There are work-items enough, so something keeps them idle.
    if (roll < 25 ? changeAllKnobs(Direction::Up) : changeInput(roll < 55 ? Direction::Up : Direction::Any))
      return guess_;
  }
  if (roll < 15) {
    setUsualRange(space_, guess_);
    return guess_;
  }
  const unsigned d = anyDimension();
  const uint64_t busy = std::max<uint64_t>(1, attempt.execution.activeWorkItems);
  const uint64_t factor = std::bit_ceil((kManyWorkItems + busy - 1) / busy);
  (random_.percent(50) ? guess_.groups : guess_.local)[d] *=
      random_.percent(75) ? std::max<uint64_t>(factor, 2) : 2;
  return guess_;
}

Guess Mutator::sharpen(const Attempt& attempt) {
  Flow everything;
  if (attempt.written > 0) everything.inputs.set();
  begin(attempt, everything);
  const bool uninitialised = attempt.firstLoose && attempt.firstLoose->cause == Cause::Uninitialised;
  const bool grewWide = attempt.firstLoose && (attempt.firstLoose->kind == Kind::Floats ||
                                               attempt.firstLoose->cause == Cause::WideSet);
  const uint64_t roll = random_.below(100);
  if (attempt.written == 0) {
    if (roll >= 30 || !changeAllKnobs(Direction::Up)) changeAnything();
  } else if (uninitialised && roll < 50) {
    changeGroup(Direction::Any);
  } else if (grewWide && random_.percent(30) && changeAllKnobs(Direction::Down)) {
    return guess_;  // shorter loops round less often
  } else if (!(roll < 30 && changeAllFloats()) && !(roll < 40 && changeAllKnobs(Direction::Down)) &&
             !(roll < 90 && changeInput(Direction::Any))) {
    changeAnything();
  }
  return guess_;
}

Guess Mutator::steer(const Attempt& attempt, const Flow& condition) {
  begin(attempt, condition);
  if (random_.percent(condition.inputs.any() ? 85 : 25) && changeInput(Direction::Any)) {
    if (random_.percent(25)) changeInput(Direction::Any);
    return guess_;
  }
  const uint64_t roll = random_.below(100);
  if (roll < 40 && resizeImages(std::nullopt, Direction::Any)) return guess_;
  if (roll < 65) {
    changeGroup(Direction::Any);
  } else if (roll < 90) {
    changeGroupCount(Direction::Any);
  } else {
    shiftRange();
  }
  return guess_;
}

// Moves an operand of a comparison by the gap between the two, and so much further.
bool Mutator::closeGap(const Attempt& attempt, const Operation& comparison, double further) {
  const ir::Instruction& instruction = *comparison.instruction;
  const DataFlow& flow = space_.use.flow;
  const Flow operands = flow.into(comparison.function, instruction);
  const double gap = attempt.gaps[comparison.index];
  if (!std::isfinite(gap)) return false;
  adoptValues(attempt);
  const double side = gap == 0 ? random_.pick({-1.0, 1.0}) : std::copysign(1.0, gap);
  const double amount = gap + side * (gap == 0 || operands.variation.any() ? 2 : further);
  std::array moves{std::pair(amount, instruction.a), std::pair(-amount, instruction.b)};
  if (random_.percent(operands.inputs.any() ? 50 : 0)) std::swap(moves[0], moves[1]);
  for (const auto& [by, operand] : moves) {
    if (raiseBy(by, flow.of(comparison.function, operand))) return true;
  }
  return gatherAtConstant(instruction);
}

Guess Mutator::tie(const Attempt& attempt, const Operation& comparison) {
  begin(attempt, space_.use.flow.into(comparison.function, *comparison.instruction));
  closeGap(attempt, comparison, 0);
  return guess_;
}

Guess Mutator::provoke(const Attempt& attempt, const Operation& operation) {
  const Flow operands = space_.use.flow.into(operation.function, *operation.instruction);
  begin(attempt, operands);
  if (random_.percent(75) && closeGap(attempt, operation, random_.pick({0.0, 1.0}))) return guess_;
  if (ir::isArithmetic(operation.instruction->op) && random_.percent(50) && changeInput(Direction::Up))
    return guess_;
  return steer(attempt, operands);
}

}  // namespace clv::search
