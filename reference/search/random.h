// Seeded randomness that is the same on every host, which the standard distributions are not.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace clv::search {

// The SplitMix64 finaliser, over two words.
constexpr uint64_t mixBits(uint64_t a, uint64_t b) {
  uint64_t x = a + (b + 1) * 0x9E3779B97F4A7C15;
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

class Random {
 public:
  explicit Random(uint64_t seed) : seed_(seed) {}

  uint64_t below(uint64_t bound) { return mixBits(seed_, ++drawn_) % bound; }
  bool percent(unsigned chance) { return below(100) < chance; }
  template <typename Items>
  auto pick(const Items& items) {
    return *std::next(std::begin(items), below(std::size(items)));
  }
  template <typename T>
  T pick(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }

 private:
  uint64_t seed_;
  uint64_t drawn_ = 0;
};

}  // namespace clv::search
