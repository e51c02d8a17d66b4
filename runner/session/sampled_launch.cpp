// A launch that was judged on a sample may be undefined in another group, so what goes wrong in it is only a
// suspicion. It becomes a fault once a launch that the reference has run to its end shows it too: first one
// that is cut down to the groups around the wrong value, or to either end of the range, and then the whole
// launch, with far more steps than usual.
#include <algorithm>

#include "runner/session/session.h"
#include "runner/session/wrong_value_origin.h"

namespace clv::session {
namespace {

// The share `share` of the groups at most, around the work-item `centre`. Whole rows are kept where they fit.
LaunchSpec cutDown(LaunchSpec spec, double share, const std::vector<uint64_t>& centre) {
  spec.offset.resize(spec.global.size());
  for (size_t d = spec.global.size(); d-- > 0 && share < 1;) {
    const uint64_t local = spec.local[d], groups = std::max<uint64_t>(spec.global[d] / local, 1);
    const auto kept = std::max<uint64_t>(1, static_cast<uint64_t>(share * static_cast<double>(groups)));
    const uint64_t own = (centre[d] - spec.offset[d]) / local;
    spec.offset[d] += own < kept ? 0 : std::min(own - kept / 2, groups - kept) * local;
    spec.global[d] = kept * local;
    share *= static_cast<double>(groups) / static_cast<double>(kept);
  }
  return spec;
}

std::vector<LaunchSpec> smallerLaunches(const Review& review, const Outcome& suspicion) {
  const LaunchSpec& spec = review.planned.spec;
  std::vector<uint64_t> first = spec.offset, last;
  first.resize(spec.global.size());
  for (size_t d = 0; d < first.size(); ++d) last.push_back(first[d] + spec.global[d] - 1);
  std::vector<std::vector<uint64_t>> centres{first, last};
  const std::optional<Origin> origin = originOfWrongValue(review, suspicion);
  if (origin && origin->workItem.size() == first.size()) centres.insert(centres.begin(), origin->workItem);

  std::vector<LaunchSpec> launches;
  for (const std::vector<uint64_t>& centre : centres) {
    LaunchSpec smaller = cutDown(spec, *review.planned.sampled / 4, centre);
    if (std::ranges::count(launches, smaller) == 0) launches.push_back(std::move(smaller));
  }
  return launches;
}

}  // namespace

Outcome Session::outcomeOfSample(const Review& review, Outcome suspicion, const Hooks& hooks) {
  if (suspicion.verdict == Verdict::Timeout) {
    suspicion.excuse(Excuse::Kind::LargeLaunch);
    return suspicion;
  }
  planner::PlanRequest request = review.request;
  request.maySample = false;
  request.fixedSteps = search::kFixedSteps;
  const auto planOf = [&](const LaunchSpec& spec) {
    request.specs = {spec};
    try {
      return planner_.plan(review.prepared.request, request);
    } catch (const planner::Failure&) {
      return Plan{};  // too long or too large, even for its process
    }
  };

  Hooks unwatched = hooks;
  unwatched.watch = nullptr;
  for (const LaunchSpec& spec : smallerLaunches(review, suspicion)) {
    const Plan plan = planOf(spec);
    if (plan.trials.empty()) continue;
    std::optional<Outcome> trouble = runTrial(review.prepared, request, plan.trials.front(), unwatched);
    if (!trouble || !(trouble->isFault() || wasDisturbed(*trouble))) continue;
    if (auto* wrong = std::get_if<WrongValues>(&trouble->why))
      wrong->occasion = "in a part of a larger launch";
    trouble->details.launch = plan.trials.front().spec;
    return *trouble;
  }

  request.fixedSteps = search::kUtmostSteps;
  const Plan whole = planOf(review.planned.spec);
  if (whole.outlook == Plan::Outlook::Undefined) return outcomeOf(whole);
  if (!whole.trials.empty()) {
    return outcomeOfReview(
        {planner_, review.prepared, request, whole.trials.front(), review.evidence, review.asksOptimiser},
        std::move(suspicion));
  }
  suspicion.excuse(Excuse::Kind::SampledLaunch, Verdict::Warn);
  return suspicion;
}

}  // namespace clv::session
