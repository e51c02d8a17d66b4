#include "runner/tools/bench/chain_length.h"

#include <algorithm>
#include <cmath>

namespace clv::bench {
namespace {

constexpr double kShortSeconds = 0.0003, kAimedSeconds = 0.004, kLongSeconds = 0.1, kLongestSeconds = 1;
constexpr double kLeastGrowth = 1.5, kGoodGrowth = 1.9, kGreatestLeap = 32;
// Over the shortest chain, whose time is all overhead. Noise alone can make one pair look right.
constexpr double kLeastLead = 3, kNoLead = 1.2;
constexpr uint64_t kMostRounds = uint64_t{1} << 30;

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

ChainLength measureChainLength(uint64_t rounds, const SecondsOfRounds& secondsOf) {
  rounds = roundsNear(static_cast<double>(rounds));
  const Pair pair = timePair(rounds, secondsOf);
  return {rounds, pair.whole / pair.half, pair.whole >= kLeastGrowth * pair.half};
}

ChainLength chooseChainLength(const SecondsOfRounds& secondsOf) {
  const double shortest = std::min({secondsOf(2), secondsOf(2), secondsOf(2)});
  uint64_t rounds = 8;
  for (bool isNear = false; !isNear && rounds < kSafeRounds;) {
    const double leap = kAimedSeconds / secondsOf(rounds);
    isNear = leap < 2;
    rounds = longer(rounds, std::min(leap, kGreatestLeap));
  }
  ChainLength best;
  while (true) {
    const Pair pair = timePair(rounds, secondsOf);
    ChainLength length{rounds, pair.whole / pair.half};
    const double longEnough =
        std::max(kLeastLead * shortest, rounds == kSafeRounds ? kShortSeconds : kAimedSeconds / 2);
    length.grows = length.growth >= kLeastGrowth && pair.whole >= longEnough;
    if (length.grows && std::abs(length.growth - 2) <= 2 - kGoodGrowth) return length;
    if (length.grows || !best.grows) best = length;
    if (pair.whole >= (length.grows ? kLongSeconds : kLongestSeconds) || rounds == kMostRounds) return best;
    // While the chain does not show beside the overhead at all, a long leap is safe.
    const double leastLeap = pair.whole < kNoLead * shortest ? kGreatestLeap : 2;
    rounds = longer(rounds,
                    std::clamp(std::max(kAimedSeconds, longEnough) / pair.whole, leastLeap, kGreatestLeap));
  }
}

}  // namespace clv::bench
