// What an attempt does with the driver: builds, requests, and the trials of a case.
#include <algorithm>
#include <set>

#include "runner/base/clock.h"
#include "runner/base/text.h"
#include "runner/device/driver.h"
#include "runner/judge/judge.h"
#include "runner/session/delivery.h"
#include "runner/session/review.h"
#include "runner/session/session.h"
#include "runner/session/uses.h"

namespace clv::session {
namespace {

std::vector<uint64_t> groupSizesToAskAbout(const planner::Reading& reading,
                                           const std::vector<LaunchSpec>& specs) {
  if (!reading.facts.usesSubGroups) return {};
  std::vector<uint64_t> sizes{1, 2, 4, 8, 16, 20, 32, 48, 64, 128, 256};
  sizes.insert(sizes.end(), reading.requiredGroupSizes.begin(), reading.requiredGroupSizes.end());
  for (const LaunchSpec& spec : specs) {
    if (!spec.local.empty()) sizes.push_back(spec.local[0]);
    for (const LaunchSpec& step : spec.steps) {
      if (std::find(sizes.begin(), sizes.end(), step.local[0]) == sizes.end()) sizes.push_back(step.local[0]);
    }
  }
  return sizes;
}

device::LimitsRequest limitsRequestFor(const std::string& kernel, const planner::Reading& reading,
                                       const std::vector<LaunchSpec>& specs) {
  device::LimitsRequest request{kernel, groupSizesToAskAbout(reading, specs)};
  const std::set<std::string> steps = kernelsOfSteps(specs);
  if (steps.empty()) return request;
  // A misspelt kernel is the directive's mistake, so the driver must not get to refuse it.
  request.steps = reading.facts.kernelNames;
  std::erase_if(*request.steps, [&](const std::string& name) { return !steps.contains(name); });
  return request;
}

bool doubtsModule(const PreparedProgram& prepared, const Outcome& trouble, const Hooks& hooks) {
  return prepared.route() == Route::Spirv && trouble.isFault() && hooks.asksOptimiser;
}

template <class Exchange>
device::Answer watched(const Hooks& hooks, Phase phase, const PlannedTrial* planned, Exchange exchange) {
  const Clock::time_point start = Clock::now();
  device::Answer answer = exchange(hooks.seconds(phase, planned != nullptr ? planned->steps : 0));
  if (hooks.watch) hooks.watch(phase, planned, answer, secondsSince(start));
  return answer;
}

}  // namespace

std::optional<Outcome> Session::troubleIn(const device::Answer& answer, Phase phase,
                                          const PreparedProgram& prepared, Assurance assurance) {
  if (answer.done()) return std::nullopt;
  // Any other refusal can spoil a context.
  const Refusal* refusal = answer.refusal();
  const bool sourceWasRefused =
      phase == Phase::Build && refusal != nullptr && !refusal->lacksResources && !refusal->beforeAnyProgram;
  if (!sourceWasRefused) dismissDriver();
  return outcomeOf(answer, phase, prepared, assurance);
}

std::vector<std::string> Session::optionsForDriver(const PreparedProgram& prepared) {
  frontend::CompileRequest request{.options = prepared.reading.facts.driverOptions};
  if (prepared.program == nullptr || prepared.program->directory.empty()) return request.options;
  if (prepared.restoredRoot.empty()) restored_.restore(*prepared.program, request);
  driver_->allowReading(restored_.root());
  for (const std::string& file :
       filesNamedAbsolutely(*prepared.program, prepared.request, prepared.reading.lookups))
    driver_->allowReading(file);
  return request.options;
}

std::variant<device::Delivery, Outcome> Session::deliveryOf(const PreparedProgram& prepared) {
  const DeviceDescription& device = target_.device().description;
  if (std::optional<Outcome> lack = prepared.program ? lackOfRoute(*prepared.program, device) : std::nullopt)
    return std::move(*lack);
  if (prepared.route() != Route::Spirv) return deliveryOfSource(prepared, optionsForDriver(prepared));
  if (prepared.settled) return *prepared.settled;
  const planner::Translation& module = modules_.of(prepared, device);
  if (std::optional<Outcome> problem = outcomeOf(module)) return std::move(*problem);
  return deliveryOfModule(prepared, module.bytes);
}

std::optional<Outcome> Session::load(const PreparedProgram& prepared, const Hooks& hooks) {
  Loaded wanted{prepared.textForDriver(), prepared.reading.facts.driverOptions, prepared.route(),
                prepared.program && prepared.program->optimisesModule};
  if (driver_->hasProgram() && loaded_ == wanted) return std::nullopt;
  loaded_.reset();
  std::variant<device::Delivery, Outcome> delivery = deliveryOf(prepared);
  if (auto* undelivered = std::get_if<Outcome>(&delivery)) return std::move(*undelivered);
  const device::Answer answer = watched(hooks, Phase::Build, nullptr, [&](double seconds) {
    return driver_->deliver(std::get<device::Delivery>(delivery), seconds);
  });
  if (answer.done()) loaded_ = std::move(wanted);
  buildLog_ = answer.reply.log;
  std::optional<Outcome> trouble = troubleIn(answer, Phase::Build, prepared);
  if (!trouble) return std::nullopt;
  if (doubtsModule(prepared, *trouble, hooks)) modules_.doubt(*trouble);
  if (!trouble->isFault() && prepared.program)
    trouble = regressionIn(answer, *prepared.program, target_.device().description).value_or(*trouble);
  trouble->trace.built = false;
  return trouble;
}

void Session::build(const PreparedProgram& prepared, double seconds) {
  if (std::optional<Outcome> trouble = load(prepared, {[=](Phase, uint64_t) { return seconds; }}))
    throw EarlyOutcome{std::move(*trouble)};
}

device::Answer Session::ask(const PreparedProgram& prepared, Phase phase, const device::Request& request,
                            double seconds, Assurance assurance) {
  device::Answer answer = driver_->ask(request, seconds);
  if (std::optional<Outcome> trouble = troubleIn(answer, phase, prepared, assurance))
    throw EarlyOutcome{std::move(*trouble)};
  return answer;
}

Outcome Session::faultOf(WrongValues wrong, Phase phase) {
  dismissDriver();
  Outcome outcome = outcomeOf(std::move(wrong));
  outcome.phase = phase;
  return outcome;
}

void Session::requireAllowed(const PreparedProgram& prepared, const planner::PlanRequest& request,
                             const PlannedTrial& planned, const Evidence& evidence,
                             const std::string& occasion) {
  WrongValues wrong = judge::findWrongValues(planned, evidence.memory, evidence.printed);
  if (wrong.count == 0) return;
  wrong.occasion = occasion;
  const Review review{planner_, prepared, request, planned, evidence};
  Outcome fault = faultOf(std::move(wrong), Phase::TimedLaunch);
  if (!planned.sampled) throw EarlyOutcome{review.of(std::move(fault))};
  const Hooks hooks{[&](Phase, uint64_t steps) { return probeSeconds_ * timeoutsFor(prepared, steps); }};
  throw EarlyOutcome{outcomeOfSample(review, std::move(fault), hooks)};
}

Outcome Session::runCase(const PreparedProgram& prepared, const Case& each, const Hooks& hooks) {
  if (prepared.isForbidden()) return *prepared.settled;
  std::optional<Outcome> outcome = load(prepared, hooks);
  if (!outcome) {
    const std::string log = buildLog_;
    outcome = prepared.settled ? *prepared.settled : runKernel(prepared, each, hooks);
    outcome->details.buildLog = log;
    outcome->trace.built = true;
  }
  // PoCL compiles in the first launch, so this holds for launches too.
  if (outcome->verdict == Verdict::Timeout && hooks.isFinal && isTooLargeToTime(prepared))
    outcome->excuse(Excuse::Kind::LargeProgram);
  outcome->details.options = text::join(prepared.reading.facts.driverOptions, " ");
  frontend::Traits traits = frontend::traitsOf(prepared.reading.facts.traits, each.kernel);
  outcome->trace.uses.merge(usesOf(prepared, traits));
  if (outcome->isFaultOrWarning()) outcome->details.traits = std::move(traits);
  if (!prepared.program->directory.empty()) hideRestoredRoot(restored_.root(), *outcome);
  return std::move(*outcome);
}

Outcome Session::runKernel(const PreparedProgram& prepared, const Case& each, const Hooks& hooks) {
  if (each.earlier && !hasKernelsOf(each, prepared.reading))
    return {Verdict::Skip, Finding{"on this device the source has other kernels than the recorded one"}};
  // A misspelt step of a sequence is left for the reference to name.
  if (kernelsOfSteps(each.launches).empty() && !hasKernelsOf(each, prepared.reading)) {
    if (each.isGenerated() && each.program->source.find(each.kernel) == std::string::npos)
      return {Verdict::Error, Finding{"a template's kernel must be named ${kernel}"}};
    // It was found on another device, or the preprocessor has left it out.
    return {Verdict::Skip, Finding{"on this device the source does not have this kernel"}};
  }
  const device::Answer created = watched(hooks, Phase::CreateKernel, nullptr, [&](double seconds) {
    return driver_->ask(limitsRequestFor(prepared.fuses(each.kernel) ? Fusion::kKernel : each.kernel,
                                         prepared.reading, each.launches),
                        seconds);
  });
  if (std::optional<Outcome> trouble = troubleIn(created, Phase::CreateKernel, prepared)) {
    if (doubtsModule(prepared, *trouble, hooks)) modules_.doubt(*trouble);
    return *trouble;
  }

  const Plan& plan = hooks.plan(created.reply.limits);
  Outcome outcome = outcomeOf(plan);
  outcome.trace.uses = usesOf(plan);
  std::optional<Outcome> skipped;
  std::optional<Outcome> warned;
  const planner::PlanRequest request{.kernel = each.kernel,
                                     .limits = created.reply.limits,
                                     .seed = hooks.seed,
                                     .fixedSteps = hooks.fixedSteps,
                                     .maySample = true};
  for (const PlannedTrial& planned : plan.trials) {
    std::optional<Outcome> trouble =
        planned.isDeferred
            ? runTrial(prepared, request, planner_.complete(prepared.request, request, planned), hooks)
            : runTrial(prepared, request, planned, hooks);
    if (!trouble) continue;
    if (!trouble->details.launch) trouble->details.launch = planned.spec;
    trouble->hazards.insert(trouble->hazards.begin(), outcome.hazards.begin(), outcome.hazards.end());
    trouble->trace.uses = outcome.trace.uses;
    if (outcome.measures && trouble->isFaultOrWarning()) {
      trouble->measures = outcome.measures;
      trouble->measures->wentWrongInAddedLaunch = planned.isAdded;
      trouble->measures->practical = trouble->has(Excuse::Kind::PracticalBound);
    }
    if (trouble->isFault() || wasDisturbed(*trouble) || trouble->has(Excuse::Kind::Mistranslated))
      return *trouble;
    if (trouble->verdict != Verdict::Warn) {
      skipped = std::move(trouble);
    } else if (!warned) {
      warned = std::move(trouble);
    }
  }
  if (warned) return *warned;
  return skipped && outcome.verdict != Verdict::Unsupported ? *skipped : outcome;
}

std::optional<Outcome> Session::runTrial(const PreparedProgram& prepared, const planner::PlanRequest& request,
                                         const PlannedTrial& planned, const Hooks& hooks) {
  // A trial that was skipped has taken the worker with it.
  if (std::optional<Outcome> trouble = load(prepared, hooks)) return trouble;
  const device::Answer answer = watched(hooks, Phase::Launch, &planned, [&](double seconds) {
    return driver_->ask(
        prepared.fuses(request.kernel) ? prepared.fusion->adapt(planned.trial) : planned.trial, seconds);
  });
  std::optional<Outcome> trouble = troubleIn(answer, Phase::Launch, prepared);
  const std::optional<Evidence> evidence = evidenceIn(answer, prepared);
  WrongValues wrong =
      evidence ? judge::findWrongValues(planned, evidence->memory, evidence->printed) : WrongValues{};
  if (wrong.count > 0) {
    if (wrong.strayWrites > 0) dismissDriver();  // its own memory may be damaged
    trouble = outcomeOf(std::move(wrong));
    trouble->details.standardError = answer.standardError;
  }
  if (!trouble || !trouble->isFault()) return trouble;
  ruleOutHost(*trouble);
  if (!trouble->isFault()) return trouble;
  const Review review{planner_, prepared, request, planned, evidence, hooks.asksOptimiser};
  if (doubtsModule(prepared, *trouble, hooks)) modules_.doubt(*trouble, planned.sampled ? nullptr : &review);
  if (!trouble->isFault()) return trouble;
  if (planned.sampled) return outcomeOfSample(review, std::move(*trouble), hooks);
  return outcomeOfReview(review, std::move(*trouble));
}

}  // namespace clv::session
