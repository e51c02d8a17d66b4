#include <stdexcept>

#include "runner/launch/directives.h"
#include "runner/launch/first_guesses.h"
#include "runner/launch/planned_trial.h"
#include "runner/launch/sequence.h"
#include "runner/launch/shortage.h"
#include "runner/launch/timed_plans.h"

namespace clv::launch {
namespace {

Plan skippedPlan(const std::string& reason) {
  return {.outlook = Plan::Outlook::Skip, .reason = reason, .diagnostic = reason + "\n"};
}

Plan stagedPlan(PlannedTrial planned) {
  Plan plan{.outlook = Plan::Outlook::Pass};
  plan.trials.push_back(std::move(planned));
  return plan;
}

// What a directive has yet to say of an argument, or null.
const char* missingSetting(const ir::Parameter& parameter, const ArgumentPin& pin, bool isRead) {
  if (parameter.kind == ir::ParameterKind::Sampler) return pin.sampler ? nullptr : "sampler=";
  if (parameter.kind == ir::ParameterKind::Buffer && pin.count.value_or(0) == 0) return "count=";
  if (parameter.kind == ir::ParameterKind::Image && !(pin.imageFormat && pin.imageSize))
    return "format= and size=";
  return isRead && !pin.content && parameter.space != ir::Space::Local ? "values" : nullptr;
}

void requireFixed(const SearchSpace& space, const LaunchPin& pin) {
  const ir::Kernel& kernel = space.request.kernel;
  const std::string start = "the launch of `" + kernel.name + "` must be fixed whole, and needs ";
  if (pin.global.empty() || (pin.local.empty() && !kernel.requiredGroupSize))
    throw std::invalid_argument(start + "global= and local=");
  for (size_t i = 0; i < space.parameters.size(); ++i) {
    if (const char* missing =
            missingSetting(space.parameters[i], space.pinned(i), space.use.parameters[i].read))
      throw std::invalid_argument(start + missing + " for argument `" + space.parameters[i].name + "`");
  }
}

Plan stageLaunch(const SearchRequest& request, const LaunchPin& pin) {
  const machine::PreparedKernel kernel(request.program, request.kernel);
  const KernelUse use(kernel);
  const SearchSpace space(request, kernel, use, pin);
  requireFixed(space, pin);
  if (const std::optional<std::string> shortage = findShortage(space, pin)) return skippedPlan(*shortage);
  Attempt attempt{.setup = space.resolve(firstGuesses(space).front())};
  measureUnrun(space, attempt, invocationOf(space, attempt, 0));
  if (!attempt.shortage.empty()) return skippedPlan(attempt.shortage);
  return stagedPlan({.trial = trialOf(space, attempt), .description = formatPin(space.pinOf(attempt.setup))});
}

}  // namespace

Plan stagePlan(const SearchRequest& request) {
  const LaunchPin pin = request.pins.empty() ? LaunchPin{} : request.pins.front();
  if (!pin.isSequence()) return stageLaunch(request, pin);
  SequenceRun staged = stageSequence(request, pin);
  return staged.planned ? stagedPlan(std::move(*staged.planned)) : skippedPlan(staged.explanation.reason);
}

}  // namespace clv::launch
