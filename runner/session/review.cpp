#include "runner/session/review.h"

#include "runner/judge/contradiction.h"
#include "runner/judge/judge.h"
#include "runner/session/wrong_value_origin.h"

namespace clv::session {
namespace {

// Nothing if the machine does not get through the launch.
std::optional<PlannedTrial> planAgain(const Review& review, const frontend::CompileRequest& source,
                                      Waivers waivers) {
  Plan plan = review.planOf(source, waivers);
  if (plan.trials.empty()) return std::nullopt;
  return std::move(plan.trials.front());
}

// What is still wrong under these waivers. Nothing if they excuse whatever the driver did.
std::optional<WrongValues> faultUnder(const Review& review, const Outcome& fault, Waivers waivers) {
  std::optional<PlannedTrial> lenient = planAgain(review, review.prepared.request, waivers);
  if (!lenient || !judge::fitToTrial(*lenient, review.planned.trial)) return std::nullopt;
  if (fault.verdict == Verdict::Timeout && lenient->mayNotEnd) return std::nullopt;
  if (!review.evidence) return WrongValues{};
  WrongValues wrong = judge::findWrongValues(*lenient, review.evidence->memory, review.evidence->printed);
  if (wrong.count == 0) return std::nullopt;
  return wrong;
}

void excuseAsPractical(const Review& review, Outcome& fault) {
  if (fault.verdict != Verdict::Timeout &&
      planAgain(review, review.prepared.request, Waivers::of(Contested::PracticalBound)))
    return fault.excuse(Excuse::Kind::PracticalBound, Verdict::Warn);
  fault.excuse(Excuse::Kind::ContestedRule, Verdict::Warn,
               "a value to which the specification gives no bound steers a loop or an address");
}

void excuseAsWaived(const Review& review, Outcome& fault) {
  for (unsigned number = 0; number < kContestedRules; ++number) {
    const auto rule = static_cast<Contested>(number);
    if (faultUnder(review, fault, Waivers::of(rule))) continue;
    if (rule == Contested::PracticalBound) return excuseAsPractical(review, fault);
    return fault.excuse(Excuse::Kind::ContestedRule, Verdict::Warn, std::string(describe(rule)));
  }
  fault.excuse(Excuse::Kind::ContestedRule, Verdict::Warn, "it breaks only rules that do not bind");
}

bool optimiserChangesResult(const Review& review) {
  frontend::CompileRequest source = review.prepared.request;
  source.isOptimised = true;
  try {
    const std::optional<PlannedTrial> optimised = planAgain(review, source, {});
    return optimised && judge::contradict(review.planned, *optimised);
  } catch (const planner::Failure&) {
    return false;  // LLVM crashed, or took too long
  }
}

}  // namespace

Plan Review::planOf(const frontend::CompileRequest& source, Waivers waivers) const {
  planner::PlanRequest alone = request;
  alone.specs = {planned.spec};
  alone.waivers = waivers;
  alone.maySample = false;
  return planner.plan(source, alone);
}

Outcome Review::of(Outcome fault) const {
  if (const std::string& construct = prepared.reading.facts.unmodelled; !construct.empty()) {
    fault.excuse(Excuse::Kind::Unmodelled, Verdict::Warn, construct);
    return fault;
  }
  std::optional<WrongValues> binding = faultUnder(*this, fault, Waivers::all());
  if (!binding) {
    excuseAsWaived(*this, fault);
  } else if (asksOptimiser && optimiserChangesResult(*this)) {
    fault.excuse(Excuse::Kind::Optimisable, Verdict::Warn);
  } else if (auto* wrong = std::get_if<WrongValues>(&fault.why)) {
    binding->occasion = wrong->occasion;
    *wrong = std::move(*binding);
  }
  return fault;
}

Outcome outcomeOfReview(const Review& review, Outcome fault) {
  // A hang under a limit that is not final proves nothing yet, so it cannot be a `warn` either.
  if (fault.verdict == Verdict::Timeout && !review.asksOptimiser) return fault;
  Outcome outcome = review.of(std::move(fault));
  if (review.asksOptimiser || outcome.verdict == Verdict::Warn)
    outcome.details.origin = originOfWrongValue(review, outcome);
  return outcome;
}

std::optional<Evidence> evidenceIn(const device::Answer& answer, const PreparedProgram& prepared) {
  if (!answer.done()) return std::nullopt;
  Evidence evidence{answer.reply.memory};
  if (prepared.reading.facts.usesPrintf) evidence.printed = answer.standardOutput;
  return evidence;
}

}  // namespace clv::session
