#include "runner/bench/chain_length.h"

#include <algorithm>
#include <cmath>

namespace clv::bench {
namespace {

constexpr double kShortSeconds = 0.0003, kAimedSeconds = 0.004, kLongSeconds = 0.03, kLongestSeconds = 1;
constexpr double kLeastGrowth = 1.5, kGoodGrowth = 1.9, kGreatestLeap = 32;
constexpr uint64_t kMostRounds = uint64_t{1} << 30;
// llvmpipe cuts a longer loop short, so a chain gets more rounds only if these are too few.
constexpr uint64_t kSafeRounds = 65'532;

// Half of it is even too.
uint64_t roundsNear(double wanted) {
  return 4 * static_cast<uint64_t>(std::clamp(std::round(wanted / 4), 1.0, kMostRounds / 4.0));
}

uint64_t longer(uint64_t rounds, double factor) {
  const uint64_t wanted = roundsNear(static_cast<double>(rounds) * std::max(factor, 1.0));
  return rounds < kSafeRounds ? std::min(wanted, kSafeRounds) : wanted;
}

struct Pair {
  double half = INFINITY, whole = INFINITY;
};

// Other work on the machine only ever adds time.
Pair timePair(uint64_t rounds, const SecondsOfRounds& secondsOf) {
  Pair least;
  for (int attempt = 0; attempt < 3; ++attempt) {
    least.half = std::min(least.half, secondsOf(rounds / 2));
    least.whole = std::min(least.whole, secondsOf(rounds));
  }
  return least;
}

}  // namespace

bool ChainLength::grows() const { return growth >= kLeastGrowth; }

ChainLength measureChainLength(uint64_t rounds, const SecondsOfRounds& secondsOf) {
  rounds = roundsNear(static_cast<double>(rounds));
  const Pair pair = timePair(rounds, secondsOf);
  return {rounds, pair.whole / pair.half};
}

ChainLength chooseChainLength(const SecondsOfRounds& secondsOf) {
  uint64_t rounds = 4;
  for (bool isNear = false; !isNear && rounds < kSafeRounds;) {
    const double leap = kAimedSeconds / secondsOf(rounds);
    isNear = leap < 2;
    rounds = longer(rounds, std::min(leap, kGreatestLeap));
  }
  ChainLength fallback;
  while (true) {
    const Pair pair = timePair(rounds, secondsOf);
    const ChainLength length{rounds, pair.whole / pair.half};
    const bool isLongEnough = pair.whole >= (rounds == kSafeRounds ? kShortSeconds : kAimedSeconds / 2);
    if (isLongEnough && length.grows()) fallback = length;
    if (isLongEnough && std::abs(length.growth - 2) <= 2 - kGoodGrowth) return length;
    if (pair.whole >= (length.grows() ? kLongSeconds : kLongestSeconds) || rounds == kMostRounds)
      return fallback.rounds > 0 ? fallback : length;
    rounds = longer(rounds, std::clamp(kAimedSeconds / pair.whole, 2.0, kGreatestLeap));
  }
}

}  // namespace clv::bench
