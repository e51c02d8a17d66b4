#include "runner/tools/record/layer/choice.h"

#include <array>
#include <functional>
#include <string_view>

namespace clv::record {
namespace {

void mixInto(size_t& hash, uint64_t number) {
  const std::array<uint64_t, 2> both{hash, number};
  hash = std::hash<std::string_view>()({reinterpret_cast<const char*>(both.data()), sizeof both});
}

// What is gained, most important first, if the candidate replaces one of the kept.
using Gain = std::array<int, 5>;

Gain gainOf(const std::vector<Traits>& kept, size_t replaced, const Traits& candidate) {
  const auto isAmongOthers = [&](auto trait, auto value) {
    for (size_t i = 0; i < kept.size(); ++i)
      if (i != replaced && kept[i].*trait == value) return 1;
    return 0;
  };
  const auto variety = [&](size_t Traits::*trait) {
    return isAmongOthers(trait, kept[replaced].*trait) - isAmongOthers(trait, candidate.*trait);
  };
  const int data = int{kept[replaced].isBlank} - int{candidate.isBlank};
  // One launch with real data comes before all else.
  return {isAmongOthers(&Traits::isBlank, false) != 0 ? 0 : data, variety(&Traits::aliasing),
          variety(&Traits::sizes), variety(&Traits::values), data};
}

}  // namespace

Traits traitsOf(const RecordedLaunch& recorded, bool isBlank) {
  Traits traits{.isBlank = isBlank};
  const NDRange& range = recorded.launch.range;
  mixInto(traits.sizes, range.dimensions * 2 + uint64_t{recorded.launch.localIsNull});
  for (const auto& sizes : {range.global, range.local, range.offset})
    for (const uint64_t size : sizes) mixInto(traits.sizes, size);
  for (const RecordedMemory& memory : recorded.memory) mixInto(traits.sizes, memory.size);
  for (const Argument& argument : recorded.launch.arguments) {
    const bool isMemory = argument.kind == Argument::Kind::Memory;
    mixInto(traits.aliasing,
            isMemory ? uint64_t{argument.view.object} * 2 + argument.view.isSubBuffer() : ~uint64_t{0});
    mixInto(traits.values, isMemory ? argument.view.offset : argument.number);
    mixInto(traits.values,
            std::hash<std::string_view>()(
                {reinterpret_cast<const char*>(argument.value.data()), argument.value.size()}));
  }
  return traits;
}

std::optional<size_t> placeAmong(const std::vector<Traits>& kept, const Traits& candidate, size_t room) {
  if (kept.size() < room) return kept.size();
  std::optional<size_t> place;
  Gain best{};
  // Of equals, the latest goes.
  for (size_t i = kept.size(); i-- > 0;) {
    if (const Gain gain = gainOf(kept, i, candidate); gain > best) {
      best = gain;
      place = i;
    }
  }
  return place;
}

}  // namespace clv::record
