// Rules that the reference follows, and to which a driver cannot be held: the specification only recommends
// them, can be read either way, or gives no bound at all. A plan keeps them all. Before a driver is blamed,
// the launch is run again with these waived, and what is then allowed is a `warn`.
#pragma once

#include <cstdint>
#include <string_view>

namespace clv {

enum class Contested : uint8_t {
  SaturatedNan,
  NanInNormalisedImage,
  FastNormalizeOfNan,
  NextAfterEqualZero,
  SubnormalForZero,
  RoundedIntoRange,
  FloatCompareExchange,
  RestrictAcrossBarrier,
  TolerableRace,
  UsualOrder,
  PracticalBound,
};
constexpr unsigned kContestedRules = static_cast<unsigned>(Contested::PracticalBound) + 1;

struct Waivers {
  uint32_t bits = 0;

  static constexpr Waivers all() { return {(1U << kContestedRules) - 1}; }
  static constexpr Waivers of(Contested rule) { return {1U << static_cast<unsigned>(rule)}; }
  constexpr bool has(Contested rule) const { return (bits & of(rule).bits) != 0; }

  friend constexpr bool operator==(const Waivers&, const Waivers&) = default;
};

// Why the rule does not bind.
std::string_view describe(Contested rule);

}  // namespace clv
