#include "reference/numeric/regrouping.h"

#include <algorithm>
#include <cmath>

namespace clv {
namespace {

constexpr double kMostCounted = 0xffff;
// A relaxed reciprocal is within 2.5 ulp, and 3 in the embedded profile. A quotient of such a value may be
// twice as many ulps off.
constexpr double kReciprocalRoundings = 6;

// Between these, no order of three factors overflows or underflows. Half has too little range for that
// margin.
double leastTame(Format format) {
  return format.bits == 16 ? leastNormal(format) : powerOfTwo(format.emin / 2);
}
double greatestTame(Format format) { return powerOfTwo(std::max(format.emax / 2, format.precision)); }

double underflowOf(Format format, const FloatMode& mode) {
  return mode.of(format).mayFlush ? leastNormal(format) : leastSubnormal(format);
}

uint32_t highHalfAbove(double value) { return (std::bit_cast<uint64_t>(value) + 0xffffffff) >> 32; }
double fromHighHalf(uint32_t half) { return std::bit_cast<double>(uint64_t{half} << 32); }

// A rounding to nearest errs by half an epsilon. The other half is for `centre`, which is itself one
// grouping.
double errorOf(Format format, const Terms& terms) {
  const double count = terms.additions + terms.roundings;
  if (count == 0 || terms.isExactIn(format)) return 0;
  const double share = (count + 1) * epsilonOf(format);
  return share < 0.5 ? share / (1 - share) * terms.magnitude : kInfinity;
}

FloatInterval boundsOf(Format format, const Terms& terms) {
  const double reach = terms.radius + errorOf(format, terms);
  return {terms.centre - reach, terms.centre + reach};
}

Terms factorBetween(FloatInterval ends) {
  if (ends.lo == ends.hi)
    return {.centre = ends.lo,
            .magnitude = std::abs(ends.lo),
            .grain = ends.lo == 0 ? kInfinity : lowestBitOf(ends.lo)};
  const double centre = ends.lo / 2 + ends.hi / 2;
  return {.centre = centre,
          .radius = std::max(centre - ends.lo, ends.hi - centre),
          .magnitude = std::max(-ends.lo, ends.hi),
          .grain = 0};
}

// A set of one value, or of the zeros, has room for the grain and the magnitude. An interval stands for both.
bool holdsNote(const Lane& lane) {
  return lane.isExact() || (lane.members & ~(member::kPositiveZero | member::kNegativeZero)) == 0;
}

void keepCounts(const Terms& terms, Lane& lane) {
  lane.origin = static_cast<uint32_t>(std::min(terms.additions, kMostCounted)) << 16 |
                static_cast<uint32_t>(std::min(terms.roundings, kMostCounted));
  lane.flags = (lane.flags & Lane::kWithinBound) | Lane::kRegroupable;
}

void addGroupings(Format format, const Lane& lane, FloatSet& set) {
  if (const std::optional<Terms> terms = termsOf(format, lane)) {
    const FloatInterval ends = boundsOf(format, *terms);
    set.add(FloatSet::between(format, ends.lo, ends.hi));
  }
}

}  // namespace

bool Terms::isExactIn(Format format) const {
  return radius == 0 && grain >= leastTame(format) &&
         magnitude <= std::min(grain * powerOfTwo(format.precision), greatestTame(format));
}

std::optional<Terms> termsOf(Format format, const Lane& lane) {
  const bool isRegroupable = (lane.flags & Lane::kRegroupable) != 0;
  Terms terms;
  if (isRegroupable && (lane.members & member::kCentred) != 0) {
    terms = {.centre = std::bit_cast<double>(lane.bits),
             .radius = fromHighHalf(lane.termsNote().spread),
             .magnitude = fromHighHalf(lane.termsNote().magnitude),
             .grain = 0};
  } else {
    const FloatSet set = floatsOf(format, lane);
    if (!set.isFinite()) return std::nullopt;
    terms = factorBetween(set.ends());
    if (!isRegroupable) return terms;
    if (holdsNote(lane)) {
      terms.grain = fromHighHalf(lane.termsNote().spread);
      terms.magnitude = fromHighHalf(lane.termsNote().magnitude);
    }
  }
  terms.additions = lane.origin >> 16;
  terms.roundings = lane.origin & 0xffff;
  return terms;
}

Terms operator-(Terms terms) {
  terms.centre = -terms.centre;
  return terms;
}

Terms sumOf(Format format, const FloatMode& mode, const Terms& a, const Terms& b) {
  Terms sum{.centre = a.centre + b.centre,
            .radius = a.radius + b.radius,
            .magnitude = a.magnitude + b.magnitude,
            .grain = std::min(a.grain, b.grain),
            .additions = a.additions + b.additions + 1,
            .roundings = std::max(a.roundings, b.roundings)};
  if (!sum.isExactIn(format)) sum.radius += 3 * underflowOf(format, mode);
  return sum;
}

Terms productOf(Format format, const FloatMode& mode, const Terms& a, const Terms& b) {
  // In another order, a huge factor may take a part of the product to infinity. The count says so too, for a
  // lane that has no room for the magnitude.
  if (std::max(a.magnitude, b.magnitude) > greatestTame(format))
    return {.centre = a.centre * b.centre, .magnitude = kInfinity, .grain = 0, .roundings = kMostCounted};
  if (a.magnitude == 0 || b.magnitude == 0) return {};
  Terms product{.centre = a.centre * b.centre,
                .radius = std::abs(a.centre) * b.radius + (std::abs(b.centre) + b.radius) * a.radius,
                .magnitude = std::max(a.magnitude * b.magnitude, leastSubnormal(kF64)),
                .grain = a.grain * b.grain,
                .additions = (a.additions + 1) * (b.additions + 1) - 1,
                .roundings = a.roundings + b.roundings + 1};
  // In another order, a tiny factor may take the whole product to zero.
  if (std::min({a.magnitude, b.magnitude, product.magnitude}) < leastTame(format))
    product.radius += product.magnitude + leastSubnormal(format);
  if (!product.isExactIn(format)) product.radius += underflowOf(format, mode);
  return product;
}

std::optional<Terms> reciprocalOf(Format format, const Terms& divisor) {
  const FloatInterval ends = boundsOf(format, divisor);
  if (std::max(ends.lo, -ends.hi) < 2 * leastTame(format) ||
      std::max(-ends.lo, ends.hi) > greatestTame(format) / 2)
    return std::nullopt;
  Terms reciprocal = factorBetween({1 / ends.hi, 1 / ends.lo});
  reciprocal.grain = 0;
  reciprocal.roundings = kReciprocalRoundings;
  return reciprocal;
}

Terms convertedTerms(Format from, Format to, Terms terms) {
  if (terms.isExactIn(from) && terms.isExactIn(to)) return terms;
  if (from.bits < to.bits) {
    terms.radius += errorOf(from, terms);
  } else {
    terms.roundings = 2 * terms.roundings + 1;  // each factor may be narrowed first
    terms.radius += leastNormal(to);
  }
  terms.grain = 0;
  return terms;
}

Lane everyGrouping(Format format, const Terms& terms) {
  if (terms.isExactIn(format))
    return asWritten(format, laneOf(format, FloatSet::between(format, terms.centre, terms.centre)), terms);
  if (!(terms.magnitude <= greatestTame(format))) return Lane::unknown(Cause::NoAccuracyBound);
  const FloatInterval ends = boundsOf(format, terms);
  if (terms.additions + terms.roundings >= kMostCounted ||
      !(std::max(-ends.lo, ends.hi) <= greatestFinite(format)))
    return Lane::unknown(Cause::WideSet);
  Lane lane = Lane::floats(member::kCentred, {terms.centre, 0});
  lane.keep(TermsNote{highHalfAbove(terms.radius), highHalfAbove(terms.magnitude)});
  keepCounts(terms, lane);
  return lane;
}

Lane asWritten(Format format, const Lane& result, const Terms& terms) {
  Lane lane = withoutTerms(format, result);
  if (holdsNote(lane))
    lane.keep(
        TermsNote{highHalfAbove(terms.isExactIn(format) ? terms.grain : 0), highHalfAbove(terms.magnitude)});
  keepCounts(terms, lane);
  return lane;
}

bool roundsWhenRegrouped(const Lane& lane) {
  return (lane.flags & Lane::kRegroupable) != 0 && !(holdsNote(lane) && lane.termsNote().spread != 0);
}

bool dependsOnGrouping(const Lane& lane) { return roundsWhenRegrouped(lane) && lane.origin != 0; }

FloatSet regroupedSet(Format format, const Lane& lane) {
  const bool isCentred = lane.kind == Kind::Floats && (lane.members & member::kCentred) != 0;
  FloatSet set = isCentred ? FloatSet{} : floatsOf(format, lane);
  if (isCentred || dependsOnGrouping(lane)) addGroupings(format, lane, set);
  return set;
}

Lane regroupedBits(unsigned bits, const Lane& lane) {
  if (!roundsWhenRegrouped(lane)) return lane;
  const Format format = formatOf(floatOfBits(bits));
  FloatSet set = floatsOf(format, lane);
  addGroupings(format, lane, set);
  return laneOf(format, set);
}

Lane withoutTerms(Format format, const Lane& lane) {
  if (lane.isExact()) return Lane::exact(lane.bits);
  if (lane.kind != Kind::Floats || (lane.flags & ~Lane::kWithinBound) == 0) return lane;
  Lane plain = laneOf(format, floatsOf(format, lane));
  if (!plain.isExact()) plain.flags = lane.flags & Lane::kWithinBound;
  return plain;
}

}  // namespace clv
