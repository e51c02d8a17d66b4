#include "tests/runner/tools/sweep/made_up_devices.h"

#include "reference/search/random.h"

namespace clv::sweep {

std::vector<uint32_t> roundedResults(const Subject& subject, size_t output, const Block& block) {
  const Output& declared = subject.outputs()[output];
  std::vector<uint32_t> values(block.count, 0x7fc00000);
  for (uint32_t i = 0; declared.function != nullptr && i < block.count; ++i) {
    const double estimate = declared.function->host({block.at(i), 0, 0, kF32});
    values[i] = isFloat(declared.type) ? encode(kF32, estimate) : static_cast<int32_t>(estimate);
  }
  return values;
}

std::vector<uint32_t> resultsOf(Habit habit, const Output& output, const Block& block,
                                std::vector<uint32_t> rounded) {
  const auto bound = static_cast<uint32_t>(output.gauge ? output.gauge->bound.value_or(100) : 0);
  uint32_t input = block.first;
  for (uint32_t& value : rounded) {
    const uint64_t random = search::mixBits(input++, 0);
    switch (habit) {
      case Habit::Rounds: break;
      case Habit::Flushes: value &= (value & 0x7f800000) == 0 ? 0x80000000 : ~0U; break;
      case Habit::AtBound: value += (search::mixBits(block.first, 1) % 2 == 0 ? bound : -bound); break;
      case Habit::Wobbles:
        value += std::array{-bound - 1, -bound, -1U, 0U, 1U, bound, bound + 1, 0x80000000}[random % 8];
        break;
      case Habit::Slips: value ^= random % 101 == 0 ? 1U << (random >> 59) : 0; break;
      case Habit::Idles: value = 0xf1a7f1a7; break;
      case Habit::GivesZero: value = 0; break;
      case Habit::GivesNans: value = random | 0x7fc00000; break;
      case Habit::Babbles: value = random; break;
    }
  }
  return rounded;
}

}  // namespace clv::sweep
