// Chooses how long a chain is to be, and shows that its time grows with it. Knows nothing of devices.
#pragma once

#include <cstdint>
#include <functional>

namespace clv::bench {

// llvmpipe cuts a longer loop short, so a chain gets more rounds only if these are too few.
constexpr uint64_t kSafeRounds = 65'532;

struct ChainLength {
  uint64_t rounds = 0;  // even
  double growth = 0;    // its time, over that of half as many
  bool grows = false;
};

using SecondsOfRounds = std::function<double(uint64_t rounds)>;

// Long enough for a launch's fixed costs to vanish, and no longer.
ChainLength chooseChainLength(const SecondsOfRounds& secondsOf);
// For the user's own length.
ChainLength measureChainLength(uint64_t rounds, const SecondsOfRounds& secondsOf);

}  // namespace clv::bench
