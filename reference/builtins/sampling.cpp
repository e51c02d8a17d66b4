// The image is unfolded along each axis, so that every addressing mode is only a map from an index of the
// endless row to a texel. The nearest filter may give any texel near the coordinate. A linear filter is
// multilinear between texel centres, so over a box of coordinates its extremes lie at the ends and at the
// centres between. The allowances are those of the Khronos CTS.
#include "reference/builtins/sampling.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "reference/numeric/float_set.h"
#include "reference/numeric/lane_ops.h"

namespace clv::builtins {
namespace {

constexpr double kNearestSlack = 0.1;  // in texels
constexpr double kWeightError = 0x1p-7;
constexpr double kFilterRoundings = 8;
constexpr double kGreatestCoordinate = 0x1p20;  // beyond it, a float has too few bits for a texel's fraction

// The part of the unfolded image that a read may touch along one axis.
struct Reach {
  int64_t first = 0, count = 1;
  std::vector<double> knots{0};  // for a linear filter: where its extremes may lie, in texels from `first`
  bool isLayer = false;
};

Reach reachOf(const ImageAccess& access, const Sampler& how, unsigned axis) {
  auto [lo, hi] = floatsOf(kF32, access.coordinates[axis]).ends();
  const double size = access.image.size[axis];
  Reach reach{.isLayer = isLayerAxis(access.image.kind, axis)};
  if (how.normalised && !reach.isLayer) lo *= size, hi *= size;
  const double greatest = std::max(-lo, hi), rounding = 2 * epsilonOf(kF32) * std::max(greatest, size);
  const bool blends = how.filter == sampler::kLinear && !reach.isLayer;
  const double slack = rounding + (blends ? kWeightError : kNearestSlack);
  const double first = reach.isLayer ? std::nearbyint(lo) : std::floor(lo - slack - (blends ? 0.5 : 0));
  const double last = reach.isLayer ? std::nearbyint(hi) : std::floor(hi + slack + (blends ? 0.5 : 0));
  if (greatest > kGreatestCoordinate || last - first >= kMostTexelsJoined)
    return {.count = kMostTexelsJoined + 1};

  reach.first = static_cast<int64_t>(first);
  reach.count = static_cast<int64_t>(last - first) + 1;
  reach.knots = blends ? std::vector{lo - rounding - 0.5 - first, hi + rounding - 0.5 - first}
                       : std::vector{0.0, last - first};
  for (auto centre = static_cast<int64_t>(reach.knots[0]) + 1; static_cast<double>(centre) < reach.knots[1];
       ++centre)
    reach.knots.push_back(static_cast<double>(centre));
  return reach;
}

int64_t foldedIndex(int64_t index, int64_t size, uint32_t addressing) {
  const auto modulo = [&](int64_t period) { return (index % period + period) % period; };
  switch (addressing) {
    case sampler::kRepeat: return modulo(size);
    case sampler::kMirroredRepeat: return std::min(modulo(2 * size), 2 * size - 1 - modulo(2 * size));
    case sampler::kClamp: return std::clamp<int64_t>(index, -1, size);
    default: return std::clamp<int64_t>(index, 0, size - 1);
  }
}

// What a filter may lose by working in the precision of the channel.
double storageError(const ImageAccess& access, double magnitude) {
  const Scalar stored = access.image.format.scalar();
  const double rounding = kFilterRoundings * epsilonOf(formatOf(access.colourType)) * magnitude;
  if (isFloat(stored))
    return rounding + epsilonOf(formatOf(stored)) * magnitude + leastNormal(formatOf(stored));
  return rounding + stepOf(access.image.format);
}

struct Texel {
  Position place;  // from each reach's first
  Colour colour;
};

Lane filtered(const ImageAccess& access, const std::array<Reach, 3>& reaches,
              const std::vector<Texel>& texels, unsigned channel) {
  const Format format = formatOf(access.colourType);
  std::vector<FloatInterval> values;
  FloatInterval all{kInfinity, -kInfinity}, result = all;
  for (const Texel& texel : texels) {
    if (isOpaque(texel.colour[channel])) return opaqueResult(texel.colour[channel]);
    const FloatSet set = floatsOf(format, texel.colour[channel]);
    if (!set.isFinite()) return Lane::unknown(Cause::NoAccuracyBound);
    values.push_back(set.ends());
    all = {std::min(all.lo, values.back().lo), std::max(all.hi, values.back().hi)};
  }
  const auto includeAt = [&](std::array<double, 3> knot) {
    FloatInterval sum{};
    for (size_t i = 0; i < texels.size(); ++i) {
      double weight = 1;
      for (unsigned axis = 0; axis < 3; ++axis)
        weight *= std::max(0.0, 1 - std::abs(knot[axis] - static_cast<double>(texels[i].place[axis])));
      sum = {sum.lo + weight * values[i].lo, sum.hi + weight * values[i].hi};
    }
    result = {std::min(result.lo, sum.lo), std::max(result.hi, sum.hi)};
  };
  for (const double z : reaches[2].knots) {
    for (const double y : reaches[1].knots) {
      for (const double x : reaches[0].knots) includeAt({x, y, z});
    }
  }
  const auto axes =
      std::ranges::count_if(reaches, [](const Reach& reach) { return reach.count > 1 && !reach.isLayer; });
  const double magnitude = std::max(-all.lo, all.hi);
  if (magnitude > greatestFinite(format) / 2) return Lane::unknown(Cause::NoAccuracyBound);
  const double error =
      static_cast<double>(axes) * kWeightError * (all.hi - all.lo) + storageError(access, magnitude);
  Lane lane = laneOf(format, FloatSet::between(format, result.lo - error, result.hi + error));
  if (!lane.isExact() &&
      std::ranges::all_of(access.coordinates.first(axesOf(access.image.kind)), &Lane::isExact))
    lane.flags = Lane::kWithinBound;
  return lane;
}

}  // namespace

Colour sampleInPractice(const ImageAccess& access, const Sampler& how,
                        const std::function<Colour(const Position&)>& colourAt) {
  std::array<Reach, 3> reaches;
  for (unsigned axis = 0; axis < axesOf(access.image.kind); ++axis)
    reaches[axis] = reachOf(access, how, axis);
  const int64_t volume = reaches[0].count * reaches[1].count * reaches[2].count;
  Colour result;
  if (volume > kMostTexelsJoined) {
    result.fill(Lane::unknown(Cause::NoAccuracyBound));
    return result;
  }
  std::vector<Texel> texels;
  for (int64_t i = 0; i < volume; ++i) {
    const Position place{i % reaches[0].count, i / reaches[0].count % reaches[1].count,
                         i / reaches[0].count / reaches[1].count};
    Position at{};
    for (unsigned axis = 0; axis < axesOf(access.image.kind); ++axis) {
      at[axis] = foldedIndex(reaches[axis].first + place[axis], access.image.size[axis],
                             reaches[axis].isLayer ? sampler::kClampToEdge : how.addressing);
    }
    texels.push_back({place, colourAt(at)});
  }
  for (unsigned channel = 0; channel < result.size(); ++channel) {
    result[channel] = how.filter == sampler::kLinear ? filtered(access, reaches, texels, channel)
                                                     : texels[0].colour[channel];
    for (size_t i = 1; i < texels.size() && how.filter == sampler::kNearest; ++i)
      result[channel] = join(access.colourType, result[channel], texels[i].colour[channel]);
  }
  return result;
}

}  // namespace clv::builtins
