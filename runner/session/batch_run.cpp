#include "runner/session/batch_run.h"

#include <algorithm>
#include <utility>

#include "reference/plan/directives.h"
#include "runner/session/delivery.h"

namespace clv::session {
namespace {

// One bad case among 32 then costs eleven more builds, of which two fail; halving would fail five times.
constexpr size_t kCasesPerPart = 6;
// Fewer are not worth a probe of the driver.
constexpr size_t kCasesToProbeFor = 4;

// The same would happen to the other kernels of the program.
bool isFailedBuild(const Outcome& outcome) { return outcome.trace.built == false && !wasDisturbed(outcome); }

// A failed build is the outcome of each kernel, with that kernel's own traits.
Outcome withTraits(Outcome outcome, const PreparedProgram& prepared, const Case& each) {
  if (outcome.isFault())
    outcome.details.traits = frontend::traitsOf(prepared.reading.facts.traits, each.kernel);
  return outcome;
}

}  // namespace

void BatchRun::judge(const Batch& batch) {
  auto [cases, prepared] = session_.open(batch, policy_.selection);
  slots_.reserve(cases.size());
  std::vector<Slot*> pending;
  for (Case& each : cases) {
    Slot& slot = slots_.emplace_back(Slot{std::move(each)});
    if (std::optional<Outcome> settled = settledOutcomeOf(slot.each)) {
      ruleOutHost(*settled);
      conclude(slot, std::move(*settled));
    } else {
      pending.push_back(&slot);
    }
  }
  if (!prepared) {
    attemptGenerated(pending);
    return retryFaults(nullptr);
  }
  Build whole{std::move(*prepared)};
  attemptInTurn(whole, pending);
  retryFaults(&whole);
}

std::vector<Record> BatchRun::takeRecords() {
  std::vector<Record> records;
  for (auto& [each, stage, outcome, seconds] : slots_) {
    if (stage == Stage::Untried) continue;
    if (stage == Stage::AwaitsRetry)
      outcome.excuse(Excuse::Kind::NoTimeToRetry, Verdict::Skip, std::string(nameOf(outcome.verdict)));
    const Status status = statusOf(outcome);
    records.push_back(
        {.result = {each.id, each.file, each.kernel, session_.target().index(), std::move(outcome)},
         .status = status,
         .seconds = seconds,
         .seed = cases_.seedOf(each),
         .specs = std::move(each.launches),
         .program = std::move(each.program)});
  }
  return records;
}

std::optional<Outcome> BatchRun::settledOutcomeOf(const Case& each) const {
  const Target& target = session_.target();
  if (policy_.isSkipped && policy_.isSkipped(target.index(), each.id))
    return Outcome{Verdict::Skip, LeftOut{}};
  if (each.settled) return each.settled;
  std::optional<Outcome> lack =
      each.program ? lackOfRoute(*each.program, target.device().description) : std::nullopt;
  if (lack || !each.isGenerated()) return lack;
  // Building a generated kernel for a device that cannot have it would show nothing.
  const std::optional<std::string> missing = firstMissingFeature(each.program->features, target.profile());
  return missing ? std::optional(Outcome{Verdict::Skip, Lack{*missing}}) : std::nullopt;
}

void BatchRun::conclude(Slot& slot, Outcome outcome) {
  slot.seconds += secondsSince(std::exchange(lastReading_, Clock::now()));
  if (outcome.verdict == Verdict::Timeout && policy_.isBrief) outcome.excuse(Excuse::Kind::NoTimeToWait);
  const bool hangs = outcome.verdict == Verdict::Timeout;
  hasHung_ |= hangs;
  const bool needsRetry =
      slot.stage == Stage::Untried && outcome.isFault() && !(hangs && isKnown(slot, Verdict::Timeout));
  slot.stage = needsRetry ? Stage::AwaitsRetry : Stage::Done;
  slot.outcome = std::move(outcome);
}

bool BatchRun::isKnown(const Slot& slot, Verdict fault) const {
  return policy_.isKnownFault && policy_.isKnownFault(session_.target().index(), slot.each.id, fault);
}

Outcome BatchRun::firstOutcomeOf(Build& build, Slots remaining) {
  const Case& each = remaining.front()->each;
  if (build.failure) return withTraits(*build.failure, build.prepared, each);
  const Case* upcoming = remaining.size() > 1 ? &remaining[1]->each : nullptr;
  Outcome outcome = session_.attempt([&](double patience) {
    cases_.foresee(build.prepared, each);
    return cases_.run(build.prepared, each, {patience, build.sharedTimeouts, upcoming});
  });
  if (isFailedBuild(outcome)) build.failure = outcome;
  // The other cases of a shared program go on in this worker.
  if (outcome.because<WrongValues>() != nullptr && !each.isGenerated() &&
      !keepsWorker(*remaining.front(), outcome))
    session_.dismissDriver();
  return outcome;
}

void BatchRun::attemptFirst(Build& build, Slots remaining) {
  conclude(*remaining.front(), firstOutcomeOf(build, remaining));
}

void BatchRun::attemptInTurn(Build& build, Slots slots) {
  for (; !slots.empty(); slots = slots.subspan(1)) {
    attemptFirst(build, slots);
    if (retries_ == Retries::Last) continue;
    const bool wasBuilt = slots.front()->outcome.trace.built.value_or(false);
    retryFaults(&build);
    if (!wasBuilt) continue;
    // A build that failed only in that retry is not to count against the kernels to come.
    build.failure.reset();
    build.failedOnRetry = false;
  }
}

BatchRun::Build BatchRun::shareProgram(Slots slots) {
  const auto shared = std::make_shared<Program>(*slots.front()->each.program);
  for (const Slot* slot : slots.subspan(1)) shared->source += slot->each.program->source;
  Build build{session_.prepare(shared)};
  build.sharedTimeouts = timeoutsFor(build.prepared);
  return build;
}

// Whether its kernels can be launched.
bool BatchRun::builds(Build& shared, const Case& next) {
  if (shared.failure) return false;
  Outcome outcome = session_.attempt([&](double /*patience*/) {
    cases_.foresee(shared.prepared, next);
    session_.build(shared.prepared, policy_.timeoutSeconds * shared.sharedTimeouts);
    return Outcome{Verdict::Pass};
  });
  if (outcome.verdict != Verdict::Pass) shared.failure = std::move(outcome);
  return !shared.failure && !shared.prepared.settled;
}

bool BatchRun::handsOff(Slots slots) {
  if (!hasHung_ || !policy_.handOff) return false;
  for (const Slot* slot : slots) policy_.handOff(session_.target().index(), slot->each);
  return true;
}

void BatchRun::attemptFused(Slots slots) {
  std::vector<const Case*> cases;
  for (const Slot* slot : slots) cases.push_back(&slot->each);
  std::optional<Fusion> fusion = Fusion::of(cases);
  if (!fusion) return attemptTogether(slots);
  Build shared = shareProgram(slots);
  shared.prepared.fusion = std::move(fusion);
  std::vector<Slot*> unfused;
  for (; !slots.empty() && builds(shared, slots.front()->each) && !hasHung_; slots = slots.subspan(1)) {
    Outcome outcome = firstOutcomeOf(shared, slots);
    const bool isFused = shared.prepared.fuses(slots.front()->each.kernel);
    if (isFused && outcome.phase != Phase::None && outcome.because<WrongValues>() == nullptr) break;
    // A warning gets no retry, which would show whether it is the case's own.
    if (isFused && outcome.verdict == Verdict::Warn) {
      unfused.push_back(slots.front());
    } else {
      conclude(*slots.front(), std::move(outcome));
    }
  }
  unfused.insert(unfused.end(), slots.begin(), slots.end());
  attemptTogether(unfused);
}

void BatchRun::attemptGenerated(Slots all) {
  // A hang that is known gets no retry, so it must be seen in the case's own program.
  std::vector<Slot*> ordered(all.begin(), all.end());
  const auto hangs = std::ranges::stable_partition(
      ordered, [&](const Slot* slot) { return !isKnown(*slot, Verdict::Timeout); });
  attemptSharing(Slots(ordered).first(ordered.size() - hangs.size()));
  for (Slot* const& slot : hangs) attemptTogether({&slot, 1});
}

void BatchRun::attemptSharing(Slots slots) {
  const device::Sharing sharing =
      slots.size() < kCasesToProbeFor ? device::Sharing::Program : session_.sharing();
  if (sharing == device::Sharing::Kernel) return attemptFused(slots);
  if (sharing == device::Sharing::Program) return attemptTogether(slots);
  const double timeouts = shareProgram(slots).sharedTimeouts;
  for (size_t i = 0; i < slots.size() && !handsOff(slots.subspan(i)); ++i) {
    Build own = shareProgram(slots.subspan(i, 1));
    own.sharedTimeouts = timeouts;
    attemptFirst(own, slots.subspan(i, 1));
  }
}

void BatchRun::attemptTogether(Slots slots) {
  if (slots.empty() || handsOff(slots)) return;
  Build shared = shareProgram(slots);
  if (slots.size() == 1) return attemptFirst(shared, slots);
  for (; !slots.empty() && builds(shared, slots.front()->each); slots = slots.subspan(1)) {
    attemptFirst(shared, slots);
    // The memory of all the kernels excuses no refusal of one.
    if (slots.front()->outcome.verdict == Verdict::Skip && !shared.prepared.reading.excessiveMemory.empty())
      attemptTogether(slots.first(1));
    if (handsOff(slots.subspan(1))) return;
  }
  // What is wrong with the shared program may be the doing of any of its kernels.
  const bool onlyReferenceObjects = shared.prepared.settled && !(shared.failure && shared.failure->isFault());
  std::vector<Slot*> rest;
  for (Slot* slot : slots) {
    std::optional<Outcome> own =
        onlyReferenceObjects ? session_.prepare(slot->each.program).settled : std::nullopt;
    if (own && own->verdict == Verdict::Skip) {
      conclude(*slot, std::move(*own));
    } else {
      rest.push_back(slot);
    }
  }
  const size_t size = rest.size() < slots.size()    ? rest.size()
                      : rest.size() > kCasesPerPart ? kCasesPerPart
                                                    : 1;
  for (size_t first = 0; first < rest.size(); first += size)
    attemptTogether(Slots(rest).subspan(first, std::min(size, rest.size() - first)));
}

// A fresh worker guards against new blame. Wrong values and refused builds that the baseline lists are none.
bool BatchRun::keepsWorker(const Slot& slot, const Outcome& outcome) const {
  const bool leftItSound =
      outcome.because<WrongValues>() != nullptr || outcome.verdict == Verdict::BuildError;
  return leftItSound && isKnown(slot, outcome.verdict);
}

void BatchRun::retryFaults(Build* whole) {
  for (Slot& slot : slots_) {
    if (slot.stage != Stage::AwaitsRetry) continue;
    Build alone = whole != nullptr ? Build{} : Build{session_.prepare(slot.each.program)};
    Build& build = whole != nullptr ? *whole : alone;
    Outcome second = retry(slot, build);
    if (second.isFault() && !keepsWorker(slot, second)) session_.dismissDriver();
    conclude(slot, outcomeOfRetry(slot.outcome, std::move(second)));
  }
}

Outcome BatchRun::retry(const Slot& slot, Build& build) {
  // A build that failed twice has failed for all of the file's kernels.
  if (build.failedOnRetry) return withTraits(*build.failure, build.prepared, slot.each);
  const auto steps = [&](double patience) { return cases_.run(build.prepared, slot.each, {patience}); };
  session_.forgetProgram();
  const bool isListed = keepsWorker(slot, slot.outcome);
  Outcome outcome = isListed ? session_.attempt(steps, kPatienceOnRetry) : slot.outcome;
  if (outcome.isFault() && !keepsWorker(slot, outcome)) outcome = session_.attemptAgain(outcome, steps);
  build.failedOnRetry = isFailedBuild(outcome);
  build.failure = build.failedOnRetry ? std::optional(outcome) : std::nullopt;
  return outcome;
}

}  // namespace clv::session
