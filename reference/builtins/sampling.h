// Samplers, and the practical bound of those to which the specification gives no precision.
#pragma once

#include <array>
#include <functional>

#include "reference/builtins/image.h"
#include "reference/builtins/texel.h"

namespace clv::builtins {

using Position = std::array<int64_t, 3>;  // the indices -1 and `size` stand for the border

constexpr int64_t kMostTexelsJoined = 64;

struct Sampler {
  bool normalised = false;
  uint32_t addressing = sampler::kNone;
  uint32_t filter = sampler::kNearest;

  bool repeats() const { return addressing >= sampler::kRepeat; }
  // The specification gives no precision to any other combination.
  bool isExact() const { return !normalised && filter == sampler::kNearest; }
};

constexpr unsigned axesOf(ImageKind kind) {
  if (kind == ImageKind::Image1D || kind == ImageKind::Image1DBuffer) return 1;
  return kind == ImageKind::Image1DArray || kind == ImageKind::Image2D ? 2 : 3;
}

constexpr bool isLayerAxis(ImageKind kind, unsigned axis) {
  return (kind == ImageKind::Image1DArray && axis == 1) || (kind == ImageKind::Image2DArray && axis == 2);
}

// The coordinates are finite floats.
Colour sampleInPractice(const ImageAccess& access, const Sampler& how,
                        const std::function<Colour(const Position&)>& colourAt);

}  // namespace clv::builtins
