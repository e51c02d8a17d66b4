// Where the specification gives a result no bound, the operation is done again for a practical one. So a
// practical bound never replaces one that binds, and waiving them all leaves just the specification's.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "reference/machine/launch_state.h"

namespace clv::machine {

// `compute` takes a FloatMode, and fills `result`, and `second` for a builtin that has two.
template <typename Compute>
void withPracticalBounds(LaunchState& state, std::span<Lane> result, std::span<Lane> second,
                         const Compute& compute) {
  compute(state.program.floats);
  if (std::ranges::none_of(result, lacksBound) && std::ranges::none_of(second, lacksBound)) return;
  FloatMode mode = state.program.floats;
  if (mode.waivers.has(Contested::PracticalBound)) return;

  std::array<Lane, 2 * kMaxLanes> binding;
  std::ranges::copy(second, std::ranges::copy(result, binding.begin()).out);
  mode.practical = true;
  compute(mode);
  const Lane* before = binding.data();
  for (const std::span<Lane> lanes : {result, second}) {
    for (Lane& lane : lanes) {
      if (!lacksBound(*before)) lane = *before;
      state.result.usesPracticalBounds |= lacksBound(*before++) && !lacksBound(lane);
    }
  }
}

}  // namespace clv::machine
