// Seeded lanes and their members, for property tests.
#pragma once

#include <cstdint>

#include "reference/numeric/float_set.h"
#include "reference/numeric/int_set.h"
#include "reference/numeric/lane_ops.h"

namespace clv::test {

constexpr Scalar floatType(Format format) {
  return format.bits == 16 ? Scalar::F16 : format.bits == 32 ? Scalar::F32 : Scalar::F64;
}
inline Lane exactFloat(Format format, double value) { return Lane::exact(encode(format, value)); }
inline Lane floatRange(Format format, double lo, double hi) {
  return laneOf(format, FloatSet::between(format, lo, hi));
}

// Whether everything that `inner` allows is allowed by `outer`. Void allows more than any value does.
inline bool covers(const Lane& outer, const Lane& inner, Scalar type) {
  if (inner.isVoid()) return outer.isVoid();
  if (isOpaque(outer)) return true;
  if (inner.isExact()) return allows(outer, type, inner.bits);
  if (outer.kind == Kind::Floats) {
    FloatSet both = floatsOf(formatOf(type), outer);
    both.add(floatsOf(formatOf(type), inner));
    return both == floatsOf(formatOf(type), outer);
  }
  const uint64_t mask = maskOf(bitsOf(type));
  for (const Run run : runsOf(bitsOf(type), inner)) {
    if (!allows(outer, type, run.lo) || !allows(outer, type, run.hi)) return false;
    if (((run.lo - outer.bits) & mask) > ((run.hi - outer.bits) & mask)) return false;
  }
  return true;
}

// A lane, and one bit pattern that it allows.
struct Sample {
  Lane lane;
  uint64_t member;
};

class Sampler {
 public:
  explicit Sampler(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    const uint64_t mixed = (state_ ^ state_ >> 31) * 0x9e3779b97f4a7c15U;
    return mixed ^ mixed >> 29;
  }
  uint64_t below(uint64_t count) { return next() % count; }
  bool oneIn(uint64_t count) { return below(count) == 0; }
  uint64_t ofAnyLength(unsigned bits) {
    const uint64_t pattern = next();
    return pattern & maskOf(below(bits + 1));
  }

  // Mostly near a limit, zero or a power of two.
  uint64_t integer(unsigned bits) {
    const uint64_t base = oneIn(2) ? 0 : oneIn(2) ? signBitOf(bits) : uint64_t{1} << below(bits);
    const uint64_t offset = oneIn(2) ? below(3) : ofAnyLength(bits);
    return (oneIn(2) ? base + offset : base - offset) & maskOf(bits);
  }

  // Mostly where results cancel, tie, overflow or underflow.
  uint64_t floatBits(Format format) {
    const unsigned fractionBits = format.precision - 1;
    const uint64_t top = 2 * format.emax + 1;
    uint64_t exponent = format.emax - 2 + below(5);
    switch (below(12)) {
      case 0: exponent = below(3); break;
      case 1: exponent = top - below(3); break;
      case 2: exponent = format.emax / 2 - 2 + below(5); break;
      case 3: exponent = 3 * format.emax / 2 - 1 + below(4); break;
      case 4: exponent = format.emax - format.precision + below(3); break;
      case 5:
      case 6: exponent = below(top); break;
      default: break;
    }
    uint64_t fraction = oneIn(2) ? next() : oneIn(2) ? 0 : integer(fractionBits);
    if (oneIn(20)) exponent = fraction = 0;
    return (oneIn(2) ? signBitOf(format.bits) : 0) | exponent << fractionBits |
           (fraction & maskOf(fractionBits));
  }

  uint64_t bitsOfType(Scalar type) {
    return isFloat(type) ? floatBits(formatOf(type)) : integer(bitsOf(type));
  }

  // Exact, Ints, Floats or Unknown, usually of the kind that suits `type`.
  Sample set(Scalar type) {
    const unsigned bits = bitsOf(type);
    const uint64_t member = bitsOfType(type);
    if (oneIn(3)) return {Lane::exact(member), member};
    if (oneIn(30)) return {Lane::unknown(Cause::NoAccuracyBound), member};
    auto reach = [&] { return oneIn(3) ? 0 : oneIn(2) ? below(4) : ofAnyLength(bits - 1); };
    const uint64_t first = (member - reach()) & maskOf(bits);
    const uint64_t last = (member + reach()) & maskOf(bits);
    if (bits < 16 || isFloat(type) == oneIn(8)) return {intRange(bits, first, last), member};

    const Format format = formatOf(type);
    FloatSet floats;
    for (const uint64_t end : {first, member, last}) floats.add(decode(format, end));
    if (oneIn(6)) floats.add(decode(format, floatBits(format)));
    return {laneOf(format, floats), member};
  }

  // Half of the time the default; never unsafe.
  FloatMode mode() {
    FloatMode mode;
    if (oneIn(2)) return mode;
    for (FormatSupport* support : {&mode.f16, &mode.f32, &mode.f64}) support->mayFlush = oneIn(2);
    mode.f16.truncates = oneIn(4);
    mode.embedded = oneIn(6);
    mode.f32.truncates = mode.embedded && oneIn(2);
    mode.noSignedZeros = oneIn(4);
    mode.finiteOnly = oneIn(8);
    mode.madEnable = oneIn(8);
    mode.correctlyRoundedDivideSqrt = oneIn(4);
    return mode;
  }

 private:
  uint64_t state_;
};

}  // namespace clv::test
