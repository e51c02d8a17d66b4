// The scalar reference would need many minutes for all floats, so blocks of up to 65,536 are settled in
// bulk:
// - Where one NaN, infinity or integer is due at both ends of a monotonic stretch, the values that match are
//   counted. The reference judges one that does and one that does not.
// - Where the results are constant and the function is monotonic, or they step with the input and it is
//   nearly linear, the signed error is monotonic. The reference judges the ends, and bisects until they are
//   alike. So a billion violations cost no more than none.
// - Elsewhere each exact value is estimated within a margin. The reference judges each value whose enclosure
//   touches the bound, an edge of the histogram, the worst error so far, a power of two, overflow, or a zero
//   that may be prescribed or flushed.
//
// A device that is wrong in ever new ways is still judged value by value in some regions: subnormal inputs
// that may be flushed, the binade around overflow, sinpi and its kin from 2^20 to 2^24, and tgamma below
// -42.
#include "runner/tools/sweep/checker.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "reference/numeric/float_set.h"
#include "reference/search/random.h"

namespace clv::sweep {
namespace {

using Kind = Assessment::Kind;

constexpr size_t kFewDoubts = 16, kMostRuns = 16, kPhases = 1024;
constexpr uint32_t kAnyNan = 0x7fc00000;

bool isNanBits(uint32_t bits) { return std::isnan(std::bit_cast<float>(bits)); }

std::span<const uint32_t> everyPlaceOf(const Block& block) {
  static const std::vector<uint32_t> kPlaces = [] {
    std::vector<uint32_t> places(Block::kMost);
    std::iota(places.begin(), places.end(), 0);
    return places;
  }();
  return std::span(kPlaces).first(block.count);
}

Curve curveFor(const Subject& subject, const Output& output) {
  // The exponent that frexp stores has no name of its own.
  if (!isFloat(output.type) && subject.builtin().name == "frexp") return curveOf("ilogb");
  return curveOf(output.function != nullptr ? output.function->name : subject.builtin().name);
}

// For the ends of a run along which the signed error is monotonic: whether all between must be like them.
bool areAlike(const Assessment& first, uint32_t firstSeen, const Assessment& last, uint32_t lastSeen,
              bool isMeasured) {
  if (first.kind != last.kind) return false;
  if (!isMeasured) return first.allowed == last.allowed && firstSeen == lastSeen;
  if (isNanBits(firstSeen) && isNanBits(lastSeen)) return true;
  const double firstOff = std::bit_cast<float>(firstSeen) - first.exact,
               lastOff = std::bit_cast<float>(lastSeen) - last.exact;
  if (firstSeen >> 23 != lastSeen >> 23 || (firstOff <=> 0) != (lastOff <=> 0)) return false;
  if (binOf(first.error) != binOf(last.error) || ulpAt(kF32, first.exact) != ulpAt(kF32, last.exact))
    return false;
  if (first.error == 0 || last.error == 0 || std::min(first.error, last.error) == kGreatestError) return true;
  // A double that is a power of two does not show on which side the exact value lies, but the error's unit
  // does.
  return std::abs(firstOff / first.error / (lastOff / last.error) - 1) < 0.25;
}

}  // namespace

Checker::Checker(const Subject& subject, size_t output, Counts& counts, const Simd& simd)
    : subject_(subject),
      output_(output),
      declared_(subject.outputs()[output]),
      counts_(counts),
      simd_(simd),
      curve_(curveFor(subject, declared_)),
      byPhase_(curve_.inHalfTurns ? kPhases : 0) {
  if (declared_.function != nullptr) estimator_.emplace(*declared_.function, curve_, simd);
}

void Checker::check(const Block& block, const uint32_t* values) {
  const Results results{block, values};
  // Zeros and infinities follow rules of their own.
  bool isMixed = block.front() == 0 || std::isinf(block.front());
  if (!isMixed && countUnjudged(results, isMixed)) return;
  if (!isMixed && (countSteady(results) || countProgression(results) || countByScreen(results))) return;
  if (block.count > Block::kLeast) return checkInParts(results);
  const Places places = everyPlaceOf(block);
  if (isMixed) {
    for (const uint32_t place : places) count(results, place);
    return;
  }
  doubts_.assign(places.begin(), places.end());
  settleDoubts(results);
}

void Checker::checkInParts(const Results& results) {
  const uint32_t quarter = results.count / 4;
  for (uint32_t place = 0; place < results.count; place += quarter)
    check({results.first + place, quarter}, results.values + place);
}

bool Checker::isMonotonic(const Block& block) const {
  return std::isnan(block.front()) || curve_.isMonotonic(block.span());
}

bool Checker::followsArgument(const Block& block) const {
  return !std::isnan(block.front()) && curve_.followsArgument(block.span());
}

bool Checker::hasFlushableInputs(const Block& block) const {
  return subject_.mayFlush() && std::abs(block.front()) < leastNormal(kF32);
}

bool Checker::countUnjudged(const Results& results, bool& isMixed) {
  if (!subject_.hasBound() && hasFlushableInputs(results)) {
    counts_[Kind::Excused] += results.count;
    return true;
  }
  if (declared_.function == nullptr || declared_.function->undefined == nullptr) return false;
  const bool first = declared_.function->undefined({results.front(), 0, 0, kF32});
  isMixed = first != declared_.function->undefined({results.back(), 0, 0, kF32});
  if (isMixed || !first) return false;
  counts_[Kind::Undefined] += results.count;
  return true;
}

// Where one integer, one infinity or any NaN is due throughout, a value is that or it is not.
bool Checker::countSteady(const Results& results) {
  if (!isMonotonic(results)) return false;
  uint32_t due = kAnyNan;
  if (declared_.gauge) {
    const double front = estimator_->at(results.front()), back = estimator_->at(results.back());
    const bool overflows = front * back > 0 && std::min(std::abs(front), std::abs(back)) >= 0x1p129;
    if (!overflows && !(std::isnan(front) && std::isnan(back))) return false;
    if (overflows) due = encode(kF32, front);
  }
  const Lane allowed = subject_.allowed(output_, {results.first});
  const bool isOneKind = allowed.isExact() || isOpaque(allowed) ||
                         (allowed.kind == clv::Kind::Floats && allowed.members == member::kNan);
  if (!isOneKind || allowed != subject_.allowed(output_, {results.first + results.count - 1})) return false;
  if (allowed.isExact()) due = allowed.bits;

  const bool wantsNan = isFloat(declared_.type) && isNanBits(due);
  const auto isDue = [&](uint32_t value) { return wantsNan ? isNanBits(value) : value == due; };
  const std::span<const uint32_t> values = results.all();
  const size_t right = wantsNan ? simd_.countNans(values) : simd_.countEqual(values, due);
  for (const bool matches : {true, false}) {
    const size_t many = matches ? right : values.size() - right;
    if (many == 0) continue;
    const auto isOfThem = [&](uint32_t value) { return isDue(value) == matches; };
    uint32_t place = std::find_if(values.begin(), values.end() - 1, isOfThem) - values.begin();
    const Assessment finding = count(results, place);
    counts_.addAlike(finding, many - 1);
    for (; finding.isViolation() && place < results.count && counts_.wantsExampleFrom(results.first + place);
         ++place) {
      if (isOfThem(values[place])) counts_.addExample(sightingAt(results, place));
    }
  }
  return true;
}

bool Checker::countProgression(const Results& results) {
  if (!(isMonotonic(results) && simd_.isProgression(results.all(), 0)) &&
      !(followsArgument(results) && simd_.isProgression(results.all(), 1)))
    return false;
  settleRun(results, everyPlaceOf(results));
  return true;
}

ScreenRules Checker::rulesFor(const Block& block, const Approximation& approximation) const {
  const double bound = declared_.gauge->bound.value_or(builtins::math::kNoBound);
  const bool isRounded = declared_.function->accuracy.f32 == builtins::math::kCorrectlyRounded;
  const double reach = subject_.hasBound() ? bound + 1 : 1;
  ScreenRules rules{.margin = approximation.margin,
                    .allowedBelow = isRounded ? 0.5 : bound,
                    .wrongAbove = bound,
                    .faultsAreSure = !hasFlushableInputs(block),
                    .overflowFrom = greatestFinite(kF32) - reach * ulpAt(kF32, greatestFinite(kF32)),
                    .mayFlush = subject_.mayFlush(),
                    .errorToBeat = std::max(counts_.errorToBeatFrom(block.first), errorReached_)};
  estimator_->narrowBinades(block, rules);
  return rules;
}

bool Checker::countByScreen(const Results& results) {
  const std::optional<Approximation> approximation =
      declared_.gauge ? estimator_->fit(results) : std::nullopt;
  if (!approximation) return false;
  ScreenRules rules = rulesFor(results, *approximation);
  std::array<double, kChunk> buffer;
  const std::span estimates = std::span(buffer).first(std::min<size_t>(results.count, kChunk));
  Screened screened;
  for (uint32_t place = 0; place < results.count; place += kChunk) {
    estimator_->fill(*approximation, results, place, estimates);
    simd_.screen(rules, estimates, results.values + place, screened);
    if (screened.errorReached > rules.errorToBeat) {
      // Where the error keeps growing, each value beats those before it, yet few can be the worst.
      rules.errorToBeat = errorReached_ = screened.errorReached;
      if (screened.doubts > kFewDoubts) simd_.screen(rules, estimates, results.values + place, screened);
    }
    countScreened(screened, estimates.size());
    if (subject_.hasBound() && screened.beyond + screened.nonFinite > 0)
      findExamples(results, place, estimates.size());
    for (uint32_t i = 0; i < screened.doubts; ++i) doubts_.push_back(place + screened.doubtful[i]);
  }
  settleDoubts(results);
  return true;
}

void Checker::countScreened(const Screened& screened, size_t count) {
  for (size_t bin = 0; bin < kBins; ++bin) counts_.histogram[bin] += screened.histogram[bin];
  counts_[Kind::Measured] += count - screened.doubts - screened.nonFinite - screened.beyond;
  counts_[Kind::Beyond] += screened.beyond;
  counts_[subject_.hasBound() ? Kind::WrongNonFinite : Kind::Excused] += screened.nonFinite;
}

void Checker::findExamples(const Results& results, uint32_t place, uint32_t count) {
  for (const uint32_t end = place + count; place < end && counts_.wantsExampleFrom(results.first + place);
       ++place) {
    if (judge(results, place).isViolation()) counts_.addExample(sightingAt(results, place));
  }
}

void Checker::settleDoubts(const Results& results) {
  if (doubts_.size() > kFewDoubts && followsArgument(results)) settleRunsAmongDoubts(results, 1);
  if (doubts_.size() > kFewDoubts && isMonotonic(results)) settleRunsAmongDoubts(results, 0);
  for (const uint32_t place : doubts_) count(results, place);
  doubts_.clear();
}

// A run is those with one value, or for a step of 1 with one distance from the bits of their input.
void Checker::settleRunsAmongDoubts(const Results& results, uint32_t step) {
  std::array<uint32_t, kMostRuns> keys;
  std::array<std::vector<uint32_t>, kMostRuns> runs;
  size_t used = 0;
  std::erase_if(doubts_, [&](uint32_t place) {
    const uint32_t value = results.values[place];
    const uint32_t key =
        step == 0 && isFloat(declared_.type) && isNanBits(value) ? kAnyNan : value - step * place;
    const size_t run = std::find(keys.begin(), keys.begin() + used, key) - keys.begin();
    if (run == kMostRuns) return false;
    if (run == used) keys[used++] = key;
    runs[run].push_back(place);
    return true;
  });
  for (const std::vector<uint32_t>& run : std::span(runs).first(used)) settleRun(results, run);
}

void Checker::settleRun(const Results& results, Places run) {
  const Assessment first = count(results, run.front());
  if (run.size() > 1) settleBetween(results, run, first, count(results, run.back()));
}

void Checker::settleBetween(const Results& results, Places run, const Assessment& first,
                            const Assessment& last) {
  if (run.size() == 2) return;
  if (areAlike(first, results.values[run.front()], last, results.values[run.back()],
               declared_.gauge.has_value())) {
    counts_.addAlike(first, run.size() - 2);
    if (!first.isViolation()) return;
    for (const uint32_t place : run.first(std::min(run.size(), Counts::kExamples)))
      counts_.addExample(sightingAt(results, place));
    return;
  }
  const size_t half = run.size() / 2;
  const Assessment middle = count(results, run[half]);
  settleBetween(results, run.first(half + 1), first, middle);
  settleBetween(results, run.subspan(half), middle, last);
}

Observation Checker::sightingAt(const Results& results, uint32_t place) const {
  return {results.first + place, output_, results.values[place]};
}

Assessment Checker::judge(const Results& results, uint32_t place) {
  const auto anew = [&] {
    ++judgements_;
    return subject_.judge(output_, {results.first + place}, results.values[place]);
  };
  // Large floats fall on few phases of sinpi and its kin, and most of those are its zeros and extremes.
  const double x = results.at(place);
  if (byPhase_.empty() || !(std::abs(x) >= 2 && std::abs(x) < 0x1p24)) return anew();
  const int32_t evenPart = static_cast<int32_t>(x) / 2 * 2;
  const auto phase = static_cast<float>(std::copysign(x - evenPart, x));
  const uint64_t key = uint64_t{std::bit_cast<uint32_t>(phase)} << 32 | results.values[place];
  Remembered& remembered = byPhase_[search::mixBits(key, 0) % kPhases];
  if (!remembered.finding || remembered.key != key) remembered = {key, anew()};
  return *remembered.finding;
}

Assessment Checker::count(const Results& results, uint32_t place) {
  const Assessment finding = judge(results, place);
  counts_.add(finding, sightingAt(results, place));
  return finding;
}

}  // namespace clv::sweep
