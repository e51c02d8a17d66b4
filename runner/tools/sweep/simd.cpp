// Highway compiles this file once for each target: AVX2 and plain C++ on x86-64, and NEON on aarch64.
#include "runner/tools/sweep/simd.h"

#include <bit>
#include <limits>

#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runner/tools/sweep/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace clv::sweep::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> kDoubles;
constexpr hn::ScalableTag<float> kFloats;
constexpr hn::ScalableTag<uint32_t> kWords;
constexpr hn::Rebind<uint64_t, decltype(kDoubles)> kDoubleBits;
constexpr hn::Rebind<float, decltype(kDoubles)> kFewFloats;
constexpr hn::Rebind<uint32_t, decltype(kDoubles)> kFewWords;
using Doubles = hn::Vec<decltype(kDoubles)>;
using Floats = hn::Vec<decltype(kFloats)>;
using Flags = hn::Mask<decltype(kDoubles)>;

constexpr size_t kLeastCount = 256;

HWY_INLINE Doubles all(double value) { return hn::Set(kDoubles, value); }
HWY_INLINE Flags allIf(bool condition) { return hn::Gt(all(condition ? 1 : 0), all(0)); }
HWY_INLINE Doubles powerBelow(Doubles value) { return hn::And(value, all(kInfinity)); }

bool isProgression(std::span<const uint32_t> values, uint32_t step) {
  const auto stride = hn::Set(kWords, static_cast<uint32_t>(step * hn::Lanes(kWords)));
  auto due = hn::Add(hn::Set(kWords, values[0]), hn::Mul(hn::Iota(kWords, 0), hn::Set(kWords, step)));
  for (size_t start = 0; start < values.size(); start += kLeastCount) {
    auto differences = hn::Zero(kWords);
    for (size_t i = start; i < start + kLeastCount; i += hn::Lanes(kWords)) {
      differences = hn::Or(differences, hn::Xor(hn::LoadU(kWords, &values[i]), due));
      due = hn::Add(due, stride);
    }
    if (!hn::AllTrue(kWords, hn::Eq(differences, hn::Zero(kWords)))) return false;
  }
  return true;
}

size_t countEqual(std::span<const uint32_t> values, uint32_t bits) {
  auto counts = hn::Zero(kWords);
  for (size_t i = 0; i < values.size(); i += hn::Lanes(kWords))
    counts = hn::Sub(counts,
                     hn::VecFromMask(kWords, hn::Eq(hn::LoadU(kWords, &values[i]), hn::Set(kWords, bits))));
  return hn::GetLane(hn::SumOfLanes(kWords, counts));
}

size_t countNans(std::span<const uint32_t> values) {
  auto counts = hn::Zero(kWords);
  for (size_t i = 0; i < values.size(); i += hn::Lanes(kWords)) {
    const auto isNan = hn::IsNaN(hn::BitCast(kFloats, hn::LoadU(kWords, &values[i])));
    counts = hn::Sub(counts, hn::VecFromMask(kWords, hn::RebindMask(kWords, isNan)));
  }
  return hn::GetLane(hn::SumOfLanes(kWords, counts));
}

void cubic(const std::array<double, 4>& coefficients, double first, std::span<double> results) {
  const Doubles c0 = all(coefficients[0]), c1 = all(coefficients[1]), c2 = all(coefficients[2]),
                c3 = all(coefficients[3]), stride = all(static_cast<double>(hn::Lanes(kDoubles)));
  Doubles t = hn::Iota(kDoubles, first);
  for (size_t i = 0; i < results.size(); i += hn::Lanes(kDoubles), t = hn::Add(t, stride))
    hn::StoreU(hn::MulAdd(hn::MulAdd(hn::MulAdd(c3, t, c2), t, c1), t, c0), kDoubles, &results[i]);
}

void rotate(const std::array<double, 4>& weights, bool divides, const double* cosines, const double* sines,
            std::span<double> results) {
  const Doubles w0 = all(weights[0]), w1 = all(weights[1]), w2 = all(weights[2]), w3 = all(weights[3]);
  for (size_t i = 0; i < results.size(); i += hn::Lanes(kDoubles)) {
    const Doubles cosine = hn::LoadU(kDoubles, cosines + i), sine = hn::LoadU(kDoubles, sines + i);
    Doubles result = hn::MulAdd(w0, cosine, hn::Mul(w1, sine));
    if (divides) {
      const Doubles divisor = hn::MulAdd(w2, cosine, hn::Mul(w3, sine));
      // Highway's emulated vectors give 0 at a pole. The reference decides there, so the sign does not
      // matter.
      result = hn::IfThenElse(hn::Eq(divisor, all(0)), all(kInfinity), hn::Div(result, divisor));
    }
    hn::StoreU(result, kDoubles, &results[i]);
  }
}

// Where the exact magnitude and the error in ulps must lie.
struct Enclosure {
  Doubles estimate, seen;
  Doubles least, most;
  Doubles leastError, mostError;
  Doubles bin;    // half of its upper edge
  Flags isClear;  // there is one ulp and one bin to choose from, and no overflow
};

class Screen {
 public:
  HWY_INLINE Screen(const ScreenRules& rules, Screened& screened) : rules_(rules), screened_(screened) {}

  // The bins of the values, with 0 for those that have none yet.
  HWY_INLINE Doubles settle(Doubles estimate, Doubles seen, size_t place) {
    const Enclosure value = enclose(estimate, seen);
    const Flags isPlain = hn::And(hn::And(value.isClear, hn::Lt(value.mostError, all(plainBelow_))),
                                  hn::Ge(value.least, all(kAboveFlushing)));
    if (HWY_LIKELY(hn::AllTrue(kDoubles, isPlain))) return value.bin;
    return settleWithCare(value, place);
  }

  HWY_INLINE double errorReached() const { return hn::GetLane(hn::MaxOfLanes(kDoubles, errorReached_)); }

 private:
  // No bound reaches from here to a subnormal.
  static constexpr double kAboveFlushing = 2 * leastNormal(kF32);

  // As for ulpAt(), a power of two belongs to the binade below it.
  HWY_INLINE Doubles binadeOf(Doubles magnitude) const {
    const Doubles justBelow = hn::Mul(magnitude, all(1 - 0x1p-53));
    return powerBelow(hn::Min(hn::Max(justBelow, all(rules_.lowestBinade)), all(rules_.highestBinade)));
  }

  static HWY_INLINE Doubles binAt(Doubles error) {
    const Doubles lowered = hn::Sub(error, all(kBinRounding));
    return powerBelow(hn::Min(hn::Max(lowered, all(upperEdgeOf(0) / 2)), all(upperEdgeOf(kBins - 1) / 2)));
  }

  HWY_INLINE Enclosure enclose(Doubles estimate, Doubles seen) const {
    const Margin& terms = rules_.margin;
    const Doubles magnitude = hn::Abs(estimate);
    const Doubles margin = hn::MulAdd(hn::MulAdd(magnitude, all(terms.quadratic), all(terms.relative)),
                                      magnitude, all(terms.absolute));
    const Doubles least = hn::Sub(magnitude, margin), most = hn::Add(magnitude, margin);
    const Doubles binade = binadeOf(most);
    // 2^23 / binade, by its exponent.
    constexpr uint64_t kExponents = std::bit_cast<uint64_t>(0x1p23) + std::bit_cast<uint64_t>(1.0);
    const Doubles perUlp =
        hn::BitCast(kDoubles, hn::Sub(hn::Set(kDoubleBits, kExponents), hn::BitCast(kDoubleBits, binade)));
    const Doubles error = hn::Mul(hn::Abs(hn::Sub(seen, estimate)), perUlp);
    const Doubles doubt = hn::MulAdd(error, all(rounding_), hn::Mul(margin, perUlp));
    const Doubles leastError = hn::Sub(error, doubt), mostError = hn::Add(error, doubt);
    const Doubles bin = binAt(mostError);
    const Flags isClear = hn::And(hn::And(hn::Eq(binade, binadeOf(least)), hn::Eq(bin, binAt(leastError))),
                                  hn::Lt(most, all(rules_.overflowFrom)));
    return {estimate, seen, least, most, leastError, mostError, bin, isClear};
  }

  // Where the bound alone does not say what is allowed: a zero that may be prescribed, or flushed.
  HWY_INLINE Flags needsRulesOfZero(const Enclosure& value) const {
    const Flags isSame = hn::RebindMask(
        kDoubles, hn::Eq(hn::BitCast(kDoubleBits, value.seen), hn::BitCast(kDoubleBits, value.estimate)));
    const Flags mayBePrescribed = hn::AndNot(
        isSame, hn::And(hn::Le(value.least, all(0)), hn::Le(value.leastError, all(rules_.wrongAbove))));
    const Flags mayBeFlushed =
        hn::And(hn::And(allIf(rules_.mayFlush), hn::Eq(value.seen, all(0))),
                hn::And(hn::Ge(value.mostError, all(0.5)), hn::Lt(value.least, all(kAboveFlushing))));
    return hn::Or(mayBePrescribed, mayBeFlushed);
  }

  HWY_INLINE Doubles settleWithCare(const Enclosure& value, size_t place) {
    const Flags isFinite = hn::Lt(hn::Abs(value.seen), all(kInfinity)), isSure = allIf(rules_.faultsAreSure);
    const Flags isBeyond = hn::And(isSure, hn::Gt(value.leastError, all(rules_.wrongAbove)));
    const Flags isDecided = hn::Or(isBeyond, hn::Lt(value.mostError, all(rules_.allowedBelow)));
    const Flags isKnown =
        hn::AndNot(needsRulesOfZero(value), hn::And(hn::And(value.isClear, isFinite), isDecided));
    const Doubles greatest = all(kGreatestError);
    errorReached_ = hn::Max(errorReached_, hn::IfThenElseZero(isKnown, hn::Min(value.leastError, greatest)));

    const Flags isBinned =
        hn::And(isKnown, hn::Lt(hn::Min(value.mostError, greatest), all(rules_.errorToBeat)));
    const Flags isNonFinite =
        hn::AndNot(isFinite, hn::And(isSure, hn::Lt(value.most, all(rules_.overflowFrom))));
    screened_.beyond += hn::CountTrue(kDoubles, hn::And(isBinned, isBeyond));
    screened_.nonFinite += hn::CountTrue(kDoubles, isNonFinite);
    std::array<uint8_t, 8> doubtful{};
    hn::StoreMaskBits(kDoubles, hn::Not(hn::Or(isBinned, isNonFinite)), doubtful.data());
    for (unsigned lanes = doubtful[0]; lanes != 0; lanes &= lanes - 1)
      screened_.doubtful[screened_.doubts++] = place + std::countr_zero(lanes);
    return hn::IfThenElseZero(isBinned, value.bin);
  }

  const ScreenRules rules_;  // a copy, which no store can alias
  Screened& screened_;
  const double plainBelow_ = HWY_MIN(rules_.allowedBelow, rules_.errorToBeat);
  // With no margin, the error here is the very expression that the scalar reference evaluates.
  const double rounding_ = rules_.margin.at(1) > 0 ? 0x1p-50 : 0;
  Doubles errorReached_ = all(0);
};

// Settles in float, with twice the lanes, the values that are plainly allowed and far from every edge.
class Glance {
 public:
  explicit HWY_INLINE Glance(const ScreenRules& rules)
      : absolute_(raised(rules.margin.absolute)),
        relative_(raised(rules.margin.relative)),
        quadratic_(raised(rules.margin.quadratic)),
        limit_(each(HWY_MIN(HWY_MIN(rules.allowedBelow, rules.errorToBeat), upperEdgeOf(kBins - 2)) *
                        (1 - kRounding) -
                    kBinRounding - kRounding)) {}

  // Whether it could give each of them a bin.
  HWY_INLINE bool settle(Floats estimate, Floats difference, Floats& bin) const {
    const Floats magnitude = hn::Abs(estimate);
    const auto bits = hn::BitCast(kWords, magnitude);
    constexpr uint32_t kExponents = std::bit_cast<uint32_t>(0x1p23F) + std::bit_cast<uint32_t>(1.0F);
    const Floats perUlp = hn::BitCast(
        kFloats, hn::Sub(hn::Set(kWords, kExponents), hn::BitCast(kWords, powerUnder(magnitude))));
    const Floats error = hn::Mul(hn::Abs(difference), perUlp);
    const Floats margin = hn::MulAdd(hn::MulAdd(magnitude, quadratic_, relative_), magnitude, absolute_);
    // These are all less kBinRounding.
    const Floats doubt = hn::MulAdd(margin, perUlp, each(-kBinRounding));
    const Floats most = hn::MulAdd(error, each(1 + kRounding), doubt);
    const Floats least =
        hn::MulAdd(error, each(1 - kRounding), hn::NegMulAdd(margin, perUlp, each(-kBinRounding)));
    bin = powerUnder(hn::Max(most, each(upperEdgeOf(0) / 2)));

    // A doubt of about an ulp cannot carry an estimate over a power of two that is 8 floats away.
    const auto isOffPower =
        hn::Ne(hn::And(hn::Add(bits, hn::Set(kWords, 8)), hn::Set(kWords, 0x7ffff0)), hn::Zero(kWords));
    const auto hasOneUlp = hn::And(hn::RebindMask(kFloats, isOffPower), hn::Lt(doubt, each(1)));
    const auto isInRange = hn::And(hn::Gt(magnitude, each(0x1p-80)), hn::Lt(magnitude, each(0x1p126)));
    const auto hasOneBin = hn::Ge(hn::Max(least, each(upperEdgeOf(0) / 2)), bin);
    return hn::AllTrue(kFloats,
                       hn::And(hn::And(hasOneUlp, isInRange), hn::And(hasOneBin, hn::Lt(most, limit_))));
  }

 private:
  static constexpr double kRounding = 0x1p-21;  // covers eight roundings to float

  static HWY_INLINE Floats each(double value) { return hn::Set(kFloats, static_cast<float>(value)); }
  static HWY_INLINE Floats raised(double value) { return each(value * (1 + kRounding)); }
  static HWY_INLINE Floats powerUnder(Floats value) { return hn::And(value, each(kInfinity)); }

  const Floats absolute_, relative_, quadratic_, limit_;
};

HWY_INLINE Doubles widened(const uint32_t* values) {
  return hn::PromoteTo(kDoubles, hn::BitCast(kFewFloats, hn::LoadU(kFewWords, values)));
}

void screen(const ScreenRules& rules, std::span<const double> estimates, const uint32_t* values,
            Screened& screened) {
  screened.histogram = {};
  screened.beyond = screened.nonFinite = screened.doubts = 0;
  std::array<float, kChunk> rounded, differences;
  for (size_t i = 0; i < estimates.size(); i += hn::Lanes(kDoubles)) {
    const Doubles estimate = hn::LoadU(kDoubles, &estimates[i]);
    hn::StoreU(hn::DemoteTo(kFewFloats, estimate), kFewFloats, &rounded[i]);
    hn::StoreU(hn::DemoteTo(kFewFloats, hn::Sub(widened(values + i), estimate)), kFewFloats, &differences[i]);
  }

  std::array<uint32_t, kChunk> bins;
  std::array<uint16_t, kChunk> unsettled;  // the first place of each such vector
  size_t vectors = 0;
  const Glance glance(rules);
  for (size_t i = 0; i < estimates.size(); i += hn::Lanes(kFloats)) {
    Floats bin;
    unsettled[vectors] = i;
    vectors +=
        glance.settle(hn::LoadU(kFloats, &rounded[i]), hn::LoadU(kFloats, &differences[i]), bin) ? 0 : 1;
    hn::StoreU(hn::BitCast(kWords, bin), kWords, &bins[i]);
  }

  Screen screening(rules, screened);
  for (const size_t first : std::span(unsettled).first(vectors)) {
    for (size_t i = first; i < first + hn::Lanes(kFloats); i += hn::Lanes(kDoubles)) {
      const Doubles bin = screening.settle(hn::LoadU(kDoubles, &estimates[i]), widened(values + i), i);
      hn::StoreU(hn::BitCast(kFewWords, hn::DemoteTo(kFewFloats, bin)), kFewWords, &bins[i]);
    }
  }
  screened.errorReached = screening.errorReached();

  size_t left = estimates.size() - screened.doubts - screened.nonFinite;
  for (size_t bin = 0; bin < kBins && left > 0; ++bin) {
    const auto mark = std::bit_cast<uint32_t>(static_cast<float>(upperEdgeOf(bin) / 2));
    screened.histogram[bin] = countEqual(std::span(bins).first(estimates.size()), mark);
    left -= screened.histogram[bin];
  }
}

constexpr Simd kLoops{isProgression, countEqual, countNans, cubic, rotate, screen};

}  // namespace
}  // namespace clv::sweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clv::sweep {

const std::vector<Simd>& availableSimd() {
  static const std::vector<Simd> kAvailable = [] {
    std::vector<Simd> available;
#if HWY_TARGETS & HWY_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))
      available.push_back(N_AVX2::kLoops);
#endif
    available.push_back(HWY_STATIC_DISPATCH(kLoops));
    return available;
  }();
  return kAvailable;
}

}  // namespace clv::sweep
#endif
