#include "runner/session/wrong_value_origin.h"

#include <cmath>

#include "reference/numeric/float_set.h"
#include "runner/judge/places.h"

namespace clv::session {
namespace {

std::optional<Origin::Error> errorOf(const WrongValue& wrong) {
  if (!isFloat(wrong.type)) return std::nullopt;
  const Format format = formatOf(wrong.type);
  const auto [lo, hi] = floatsOf(format, wrong.allowed).ends();
  const double middle = lo / 2 + hi / 2, ulp = ulpAt(format, roundTo(format, middle));
  const Origin::Error error{std::abs(decode(format, wrong.seen) - middle) / ulp, (hi - middle) / ulp};
  return std::isfinite(error.ulps) && error.ulps > error.allowedUlps ? std::optional(error) : std::nullopt;
}

}  // namespace

std::optional<Origin> originOfWrongValue(const Review& review, const Outcome& outcome) {
  const WrongValues* wrong = outcome.because<WrongValues>();
  if (wrong == nullptr || wrong->first.empty()) return std::nullopt;
  const WrongValue& first = wrong->first.front();
  if (first.symptom == Symptom::PrintedText || first.symptom == Symptom::StrayWrite) return std::nullopt;

  planner::PlanRequest request = review.request;
  request.specs = {review.planned.spec};
  request.asksOriginOf = {first.object, first.offset};
  std::optional<Origin> origin = review.planner.plan(review.prepared.request, request).origin;
  if (!origin) return std::nullopt;
  const PlannedTrial& planned = review.planned;
  for (Origin::Input& input : origin->inputs) {
    if (const std::optional<TrialPlace>& place = input.place)
      input.name = judge::placeAt(planned.trial.memory.at(place->object), planned.allowed.at(place->object),
                                  place->offset)
                       .name;
  }
  origin->error = errorOf(first);
  return origin;
}

}  // namespace clv::session
