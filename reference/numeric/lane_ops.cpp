#include "reference/numeric/lane_ops.h"

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cmath>
#include <cstdio>

#include "reference/numeric/float_operand.h"
#include "reference/numeric/int_set.h"
#include "reference/numeric/regrouping.h"

namespace clv {
namespace {

Lane joinTerms(Format format, const Lane& a, const Lane& b) {
  if (const std::optional<Terms> x = termsOf(format, a), y = termsOf(format, b); x && y) {
    const double lo = std::min(x->centre - x->radius, y->centre - y->radius);
    const double hi = std::max(x->centre + x->radius, y->centre + y->radius);
    const Lane lane = everyGrouping(format, {.centre = lo / 2 + hi / 2,
                                             .radius = hi / 2 - lo / 2,
                                             .magnitude = std::max(x->magnitude, y->magnitude),
                                             .grain = 0,
                                             .additions = std::max(x->additions, y->additions),
                                             .roundings = std::max({x->roundings, y->roundings, 1.0})});
    if (!isOpaque(lane)) return lane;
  }
  FloatSet set = regroupedSet(format, a);
  set.add(regroupedSet(format, b));
  return laneOf(format, set);
}

Lane joinFloats(Format format, const Lane& a, const Lane& b) {
  const uint8_t flags = a.flags | b.flags;
  if (flags & Lane::kRegroupable) return joinTerms(format, a, b);
  FloatSet set = floatsOf(format, a);
  set.add(floatsOf(format, b));
  Lane lane = laneOf(format, set);
  if (flags & Lane::kWide) {
    FloatSet carried = carriedBy(format, a);
    carried.add(carriedBy(format, b));
    lane = wideHalf(set, carried);
  }
  if (flags & Lane::kProduct) {
    lane.flags |= Lane::kProduct;
    if (lane.isExact() && format.bits != 16) lane.keep(KeptProduct{});
  }
  for (const Lane* side : {&a, &b}) {
    if (!lane.isExact() && floatsOf(format, *side) == set) lane.flags |= side->flags & Lane::kWithinBound;
  }
  return lane;
}

std::string describeFloats(Scalar type, const FloatSet& set) {
  const Format format = formatOf(type);
  auto show = [&](double value) { return describeBits(floatOfBits(format.bits), encode(format, value)); };
  std::string text;
  auto append = [&](const std::string& part) { text += (text.empty() ? "" : ", or ") + part; };
  const bool hasInfinityApart = set.finiteLo != -kInfinity || set.finiteHi != kInfinity;
  const auto [lo, hi] = hasInfinityApart ? set.finitePart(format) : FloatInterval{set.lo, set.hi};
  const bool spansZero = lo < 0 && hi > 0;
  if (lo <= hi) append(lo == hi ? show(lo) : show(lo) + " to " + show(hi));
  if (spansZero) {
    if (!set.positiveZero || !set.negativeZero)
      text += set.positiveZero ? " except -0" : set.negativeZero ? " except +0" : " except zero";
  } else {
    if (set.positiveZero) append(show(0.0));
    if (set.negativeZero) append(show(-0.0));
  }
  for (const double infinity : {-kInfinity, kInfinity}) {
    if (hasInfinityApart && set.contains(infinity)) append(show(infinity));
  }
  if (set.nan) append("NaN");
  return text;
}

}  // namespace

Lane join(Scalar type, const Lane& a, const Lane& b) {
  if (a == b) return a;
  if (a.isVoid() != b.isVoid()) return Lane::voided(Cause::PossiblyUndefined, (a.isVoid() ? a : b).origin);
  if (a.isVoid() && (a.cause == Cause::PossiblyUndefined || b.cause == Cause::PossiblyUndefined)) {
    return a.cause == Cause::PossiblyUndefined ? a : b;
  }
  if (isOpaque(a) || isOpaque(b)) return opaqueResult(a, b);

  const bool holdsFloats = a.kind == Kind::Floats || b.kind == Kind::Floats;
  const bool holdsInts = a.kind == Kind::Ints || b.kind == Kind::Ints;
  // Only a set of floats can keep the flags.
  if ((a.flags | b.flags) != 0 || (holdsFloats == holdsInts ? isFloat(type) : holdsFloats))
    return joinFloats(formatOf(type), a, b);

  IntSet set(bitsOf(type));
  for (const Lane* side : {&a, &b}) {
    for (const Run run : runsOf(bitsOf(type), *side)) set.add(run);
    set.blame(*side);
  }
  return set.lane();
}

Lane choose(Scalar type, const Lane& condition, const Lane& a, const Lane& b) {
  if (condition.isExact()) return condition.bits != 0 ? a : b;
  return condition.isVoid() ? condition : join(type, a, b);
}

Lane byteOf(const Lane& lane, unsigned bytes, unsigned index) {
  if (roundsWhenRegrouped(lane)) return byteOf(regroupedBits(8 * bytes, lane), bytes, index);
  if (lane.isExact()) return Lane::exact(lane.bits >> (8 * index) & 0xff);
  if (isOpaque(lane)) return opaqueResult(lane);
  IntSet byte(8);
  for (const Run run : runsOf(8 * bytes, lane)) byte.add(run.lo >> (8 * index), run.hi >> (8 * index));
  byte.blame(lane);
  return byte.lane();
}

Lane fromBytes(std::span<const Lane> bytes) {
  if (bytes.size() == 1) return bytes[0];
  IntSet set(8 * bytes.size());
  Run whole{0, 0};
  Lane voided;
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (bytes[i].isVoid()) voided = opaqueResult(voided, bytes[i]);
    const Run byte = unsignedBounds(8, bytes[i]);
    whole = {whole.lo | byte.lo << (8 * i), whole.hi | byte.hi << (8 * i)};
    set.blame(bytes[i]);
  }
  if (voided.isVoid()) return voided;
  set.add(whole);
  return set.lane();
}

bool allows(const Lane& lane, Scalar type, uint64_t observed) {
  const uint64_t mask = maskOf(bitsOf(type));
  switch (lane.kind) {
    case Kind::Exact: return ((lane.bits ^ observed) & mask) == 0;
    case Kind::Floats: return floatsOf(formatOf(type), lane).contains(decode(formatOf(type), observed));
    case Kind::Ints: {
      const auto [first, last] = lane.patterns();
      return ((observed - first) & mask) <= ((last - first) & mask);
    }
    default: return true;
  }
}

bool isPinned(const Lane& lane, Scalar type, bool asFloat) {
  if (lane.isExact()) return true;
  if (isOpaque(lane) || (lane.kind == Kind::Ints && !isFloat(type))) return false;
  if (lane.flags & Lane::kWithinBound) return true;
  const FloatSet set = floatsOf(formatOf(type), lane);
  const bool hasZero = set.positiveZero || set.negativeZero;
  if (!set.hasInterval()) return set.nan != hasZero;
  if (set.nan || hasZero) return false;
  // 1 part in 256 is up to 65,536 ulps of a float, and a double gets as many.
  const double parts = bitsOf(type) == 64 && !asFloat ? 0x1p37 : 0x1p8;
  return set.lo == set.hi ||
         (set.hi - set.lo) * parts <= std::min({std::abs(set.lo), std::abs(set.hi), greatestFinite(kF64)});
}

std::string describeBits(Scalar type, uint64_t bits) {
  bits &= maskOf(bitsOf(type));
  std::array<char, 64> text{};
  const int hexDigits = 2 * static_cast<int>(bytesOf(type));
  if (isFloat(type)) {
    const double value = decode(formatOf(type), bits);
    const int digits = type == Scalar::F16 ? 5 : type == Scalar::F32 ? 9 : 17;
    if (std::isnan(value)) {
      std::snprintf(text.data(), text.size(), "0x%0*" PRIx64 " (NaN)", hexDigits, bits);
    } else {
      std::snprintf(text.data(), text.size(), "0x%0*" PRIx64 " (%.*g)", hexDigits, bits, digits, value);
    }
  } else if (isSignedInt(type)) {
    std::snprintf(text.data(), text.size(), "0x%0*" PRIx64 " (%" PRId64 ")", hexDigits, bits,
                  signExtend(bits, bitsOf(type)));
  } else {
    std::snprintf(text.data(), text.size(), "0x%0*" PRIx64 " (%" PRIu64 ")", hexDigits, bits, bits);
  }
  return text.data();
}

std::string describe(const Lane& lane, Scalar type) {
  switch (lane.kind) {
    case Kind::Exact: return describeBits(type, lane.bits);
    case Kind::Floats: return describeFloats(type, floatsOf(formatOf(type), lane));
    case Kind::Ints: {
      const uint64_t flip = isSignedInt(type) ? signBitOf(bitsOf(type)) : 0;
      const auto [first, last] = lane.patterns();
      const bool wraps = (first ^ flip) > (last ^ flip);
      return describeBits(type, first) + " to " + describeBits(type, last) + (wraps ? ", wrapping" : "");
    }
    default: return "any value (" + std::string(describe(opaqueResult(lane).cause)) + ")";
  }
}

}  // namespace clv
