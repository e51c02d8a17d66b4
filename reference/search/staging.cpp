#include <stdexcept>

#include "reference/plan/directives.h"
#include "reference/search/first_guesses.h"
#include "reference/search/planned_trial.h"
#include "reference/search/sequence.h"
#include "reference/search/shortage.h"
#include "reference/search/timed_plans.h"

namespace clv::search {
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
const char* missingSetting(const ir::Parameter& parameter, const ArgumentSpec& spec, bool isRead) {
  if (parameter.kind == ir::ParameterKind::Sampler) return spec.sampler ? nullptr : "sampler=";
  if (spec.isNull) return nullptr;
  if (parameter.kind == ir::ParameterKind::Buffer && spec.count.value_or(0) == 0) return "count=";
  if (parameter.kind == ir::ParameterKind::Image && !(spec.imageFormat && spec.imageSize))
    return "format= and size=";
  return isRead && !spec.content && parameter.space != ir::Space::Local ? "values" : nullptr;
}

void requireFixed(const SearchSpace& space, const LaunchSpec& spec) {
  const ir::Kernel& kernel = space.request.kernel;
  const std::string start = "the launch of `" + kernel.name + "` must be fixed whole, and needs ";
  if (spec.global.empty() || (spec.local.empty() && !kernel.requiredGroupSize))
    throw std::invalid_argument(start + "global= and local=");
  for (size_t i = 0; i < space.parameters.size(); ++i) {
    if (const char* missing =
            missingSetting(space.parameters[i], space.fixed(space.ownerOf(i)), space.use.parameters[i].read))
      throw std::invalid_argument(start + missing + " for argument `" + space.parameters[i].name + "`");
  }
}

Plan stageLaunch(const SearchRequest& request, const LaunchSpec& spec) {
  const machine::PreparedKernel kernel(request.program, request.kernel);
  const KernelUse use(kernel);
  const SearchSpace space(request, kernel, use, spec);
  requireFixed(space, spec);
  if (const std::optional<std::string> shortage = findShortage(space, spec)) return skippedPlan(*shortage);
  Attempt attempt{.setup = space.resolve(firstGuesses(space).front())};
  measureUnrun(space, attempt, invocationOf(space, attempt, 0));
  if (!attempt.shortage.empty()) return skippedPlan(attempt.shortage);
  return stagedPlan({.trial = trialOf(space, attempt), .spec = space.specOf(attempt.setup)});
}

}  // namespace

Plan stagePlan(const SearchRequest& request) {
  const LaunchSpec spec = request.specs.empty() ? LaunchSpec{} : request.specs.front();
  if (!spec.isSequence()) return stageLaunch(request, spec);
  SequenceRun staged = stageSequence(request, spec);
  return staged.planned ? stagedPlan(std::move(*staged.planned)) : skippedPlan(staged.explanation.reason);
}

}  // namespace clv::search
