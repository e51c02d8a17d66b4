#include "runner/tools/repro/reducer.h"

#include <algorithm>

#include "reference/plan/directives.h"
#include "runner/base/process/interrupt.h"
#include "runner/base/text.h"
#include "runner/judge/causes.h"
#include "runner/tools/repro/contents.h"

namespace clv::repro {
namespace {

constexpr size_t kMostRemembered = 12;
constexpr int kConfirmations = 3;
// Laying out a longer source would cost more than judging it.
constexpr size_t kLongestLaidOut = 16 << 10;
// A cut may make a loop endless, or an index huge. These are the margins over what the best needs.
constexpr uint64_t kSpareSteps = 100'000, kSpareBytes = 256;

uint64_t bytesIn(const Trial& trial) {
  uint64_t bytes = 0;
  for (const MemoryObject& object : trial.memory) bytes += object.contents.size();
  return bytes;
}

bool storesIndeterminateValues(const PlannedTrial& planned) {
  for (const AllowedMemory& memory : planned.allowed) {
    for (const LooseValue& value : memory.loose) {
      if (value.allowed.isVoid() && value.allowed.cause != Cause::Padding) return true;
    }
  }
  return false;
}

size_t hashOf(const Case& candidate) {
  const Program& program = *candidate.program;
  return std::hash<std::string>()(program.source + '\0' + text::join(program.options, "\n") + '\0' +
                                  (candidate.launches.empty() ? "" : formatSpec(candidate.launches.front())));
}

}  // namespace

Reducer::Reducer(Tester& tester, Evidence original, std::function<void(const Evidence&)> onProgress)
    : tester_(tester),
      onProgress_(std::move(onProgress)),
      symptoms_{original.outcome},
      best_(std::move(original)),
      tried_{hashOf(best_.tested)} {}

std::string Reducer::laidOut(const std::string& source) {
  try {
    return tester_.planner().rewrite({{.source = source}, frontend::Rewrite::Layout});
  } catch (const planner::Failure&) {
    return source;
  }
}

void Reducer::spellOut() {
  best_.tested.launches = {best_.plan.trials.front().spec = spelledOut(best_, Data::Spell)};
}

void Reducer::keepTidy() {
  if (tidy_) return;
  Case candidate = best_.tested;
  candidate.editProgram().source = laidOut(best_.source());
  tidy_ = candidate.program->source == best_.source();
  // Few faults hang on the layout, so a miss is more likely chance. This alone is tried more than once.
  for (int time = 0; time < kConfirmations && !tidy_; ++time) {
    tried_.erase(hashOf(candidate));
    tidy_ = attempt(candidate);
  }
}

bool Reducer::attempt(Case candidate) {
  process::throwIfInterrupted();
  if (const std::string source = candidate.program->source;
      tidy_ && source != best_.source() && source.size() <= kLongestLaidOut)
    candidate.editProgram().source = laidOut(source);
  if (!tried_.insert(hashOf(candidate)).second) return false;
  std::optional<Evidence> evidence =
      weigh(std::move(candidate), wary_ ? Thoroughness::Full : Thoroughness::Quick);
  if (!evidence) return false;
  remember();
  best_ = std::move(*evidence);
  tried_.insert(hashOf(best_.tested));
  ++effort_.kept;
  if (onProgress_) onProgress_(best_);
  return true;
}

std::optional<Evidence> Reducer::weigh(Case candidate, Thoroughness thoroughness) {
  ++effort_.candidates;
  try {
    Evidence evidence = tester_.read(std::move(candidate));
    if ((best_.isValid() && !evidence.isValid()) || (best_.isPortable() && !evidence.isPortable()))
      return std::nullopt;
    evidence.limits = best_.limits;
    if (!evidence.prepared.reading.facts.usesSubGroups) evidence.limits.subGroupSizes.clear();
    for (LaunchSpec& spec : evidence.tested.launches) {
      spec = refitted(spec, best_.parameters, evidence.parameters);
      tester_.plan(evidence, 2 * best_.planned()->steps + kSpareSteps);
      if (!isAsSound(evidence)) return std::nullopt;
    }
    evidence.blemishes = best_.blemishes;
    if (evidence.isValid() && evidence.source() != best_.source()) {
      evidence.blemishes = tester_.outline(evidence, frontend::CutKind::None).blemishes;
      if (best_.isValid() && evidence.blemishes > best_.blemishes) return std::nullopt;
    }
    ++effort_.builds;
    if (!showsFault(evidence, thoroughness) || (best_.launch() && !isAsSound(evidence))) return std::nullopt;
    if (wary_ && !hangs() && !showsFault(evidence, thoroughness)) return std::nullopt;
    return evidence;
  } catch (const planner::Failure&) {
    return std::nullopt;  // such as for a launch that does not fit the kernel
  }
}

// A sound driver must still have something to get right.
bool Reducer::isAsSound(const Evidence& candidate) const {
  using Outlook = Plan::Outlook;
  const PlannedTrial *planned = candidate.planned(), *known = best_.planned();
  return planned != nullptr &&
         (candidate.plan.outlook == Outlook::Pass || best_.plan.outlook != Outlook::Pass) &&
         bytesIn(planned->trial) <= bytesIn(known->trial) + kSpareBytes &&
         (!storesIndeterminateValues(*planned) || storesIndeterminateValues(*known));
}

bool Reducer::showsFault(Evidence& evidence, Thoroughness thoroughness) {
  tester_.observe(evidence, thoroughness);
  const Outcome& outcome = evidence.outcome;
  return !outcome.flaky && std::any_of(symptoms_.begin(), symptoms_.end(), [&](const Outcome& known) {
    return judge::isSameFault(known, outcome);
  });
}

void Reducer::learnSymptoms() {
  const Outcome& first = best_.outcome;
  const bool crashedInLaunch = first.verdict == Verdict::Crash && first.phase == Phase::Launch;
  if (!crashedInLaunch && !first.has(Symptom::StrayWrite)) return;
  for (int time = 1; time < kConfirmations; ++time) {
    Evidence again = best_;
    if (!showsFault(again, Thoroughness::Full) && again.outcome.isFault()) symptoms_.push_back(again.outcome);
  }
}

void Reducer::remember() {
  if (earlier_.size() == kMostRemembered) {
    for (size_t i = 1; i < kMostRemembered / 2; ++i) earlier_[i] = std::move(earlier_[2 * i]);
    earlier_.resize(kMostRemembered / 2);
  }
  earlier_.push_back(best_);
}

bool Reducer::confirm() {
  const int times = hangs() ? 1 : kConfirmations;
  for (int time = 0; time < times; ++time) {
    Evidence again = best_;
    const bool same = showsFault(again, Thoroughness::Final);
    // Whatever fault the original shows is its own.
    if (!same && (!earlier_.empty() || !again.outcome.isFault() || again.outcome.flaky)) return false;
    if (!same) symptoms_.push_back(again.outcome);
    best_ = std::move(again);
  }
  return true;
}

bool Reducer::retreat() {
  if (earlier_.empty()) return false;
  const size_t index = earlier_.size() - std::min(stepsBack_, earlier_.size());
  best_ = std::move(earlier_[index]);
  earlier_.resize(index);
  stepsBack_ *= 2;
  wary_ = true;
  return true;
}

}  // namespace clv::repro
