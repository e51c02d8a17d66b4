#include "reference/builtins/image.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "reference/builtins/passed_floats.h"
#include "reference/builtins/sampling.h"
#include "reference/builtins/texel.h"
#include "reference/numeric/float_set.h"
#include "reference/numeric/int_ops.h"
#include "reference/numeric/lane_ops.h"

namespace clv::builtins {
namespace {

using What = ImageProblem::What;
using Problem = std::optional<ImageProblem>;

constexpr unsigned kBlockTexelBytes = 4;

// The texels that coordinates may select. The indices -1 and `size` stand for the border.
struct Box {
  Position lo{}, hi{};

  int64_t volume() const { return (hi[0] - lo[0] + 1) * (hi[1] - lo[1] + 1) * (hi[2] - lo[2] + 1); }
};

uint64_t offsetOf(const ImageDescription& image, const Position& at) {
  return ((at[2] * image.size[1] + at[1]) * image.size[0] + at[0]) * image.format.texelBytes();
}

Problem checkChannelType(const ImageAccess& access) {
  if (suitsChannelType(access.colourType, access.image.format.type)) return std::nullopt;
  return ImageProblem{What::WrongChannelType, fmt::format("{} colours do not suit the image's channel type",
                                                          nameOf(access.colourType))};
}

Problem coordinateBounds(const ImageAccess& access, unsigned axis, Bounds<double>& bounds) {
  const Lane& lane = access.coordinates[axis];
  if (lane.isVoid()) return ImageProblem{What::VoidCoordinate, "an image coordinate has no value"};
  if (access.coordinateType != Scalar::F32) {
    const auto range = signedBounds(32, lane);
    bounds = {static_cast<double>(range.lo), static_cast<double>(range.hi)};
    return std::nullopt;
  }
  const FloatSet set = orFlushed(kF32, floatsOf(kF32, lane));
  bounds = {set.ends().lo, set.ends().hi};
  if (!set.nan && std::isfinite(bounds.lo) && std::isfinite(bounds.hi)) return std::nullopt;
  if (bounds.lo < bounds.hi || (set.nan && std::isfinite(bounds.lo))) {
    return ImageProblem{What::UndecidedCoordinate, "an image coordinate may be infinite or NaN"};
  }
  return ImageProblem{What::OutOfRange, "an image coordinate is infinite or NaN"};
}

Problem checkInside(Bounds<double> index, unsigned axis, double size) {
  if (index.lo >= 0 && index.hi < size) return std::nullopt;
  const bool certain = index.hi < 0 || index.lo >= size;
  return ImageProblem{certain ? What::OutOfRange : What::UndecidedCoordinate,
                      fmt::format("image coordinate {} {} {}, outside 0 to {}", "xyz"[axis],
                                  certain ? "is" : "may be", index.lo < 0 ? index.lo : index.hi, size - 1)};
}

Problem selectTexels(const ImageAccess& access, const std::optional<Sampler>& sampling, Box& box) {
  const Sampler how = sampling.value_or(Sampler{});
  for (unsigned axis = 0; axis < axesOf(access.image.kind); ++axis) {
    const double size = access.image.size[axis];
    Bounds<double> at{};
    if (Problem problem = coordinateBounds(access, axis, at)) return problem;

    const bool layer = sampling && isLayerAxis(access.image.kind, axis);
    if (how.normalised && !layer) at = {at.lo * size, at.hi * size};
    const double reach = how.filter == sampler::kLinear ? 0.5 : 0;
    Bounds<double> index{std::floor(at.lo - reach), std::floor(at.hi + reach)};
    if (layer) {
      index = {std::nearbyint(at.lo), std::nearbyint(at.hi)};
    } else if (how.addressing == sampler::kNone) {
      if (Problem problem = checkInside(index, axis, size)) return problem;
    }
    // The specification converts the coordinate to int, which is implementation-defined out of range.
    const bool overflows = index.lo < -0x1p31 || index.hi >= 0x1p31;
    if (overflows || (!layer && !how.isExact())) index = {-1, size};

    const double border = !layer && how.addressing == sampler::kClamp ? 1 : 0;
    box.lo[axis] = static_cast<int64_t>(std::clamp(index.lo, -border, size - 1 + border));
    box.hi[axis] = static_cast<int64_t>(std::clamp(index.hi, -border, size - 1 + border));
  }
  return std::nullopt;
}

Colour colourAt(const ImageAccess& access, Texels& texels, const Position& at) {
  const ImageFormat format = access.image.format;
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (at[axis] < 0 || at[axis] >= access.image.size[axis])
      return borderColour(format, access.colourType, access.mode);
  }
  StoredTexel stored{};
  texels.read(offsetOf(access.image, at), std::span(stored).first(format.channels()));
  return readTexel(format, access.colourType, access.mode, stored);
}

Colour joinTexels(const ImageAccess& access, Texels& texels, const Box& box) {
  Colour all = colourAt(access, texels, box.lo);
  for (int64_t z = box.lo[2]; z <= box.hi[2]; ++z) {
    for (int64_t y = box.lo[1]; y <= box.hi[1]; ++y) {
      for (int64_t x = box.lo[0]; x <= box.hi[0]; ++x) {
        if (Position{x, y, z} == box.lo) continue;
        const Colour one = colourAt(access, texels, {x, y, z});
        for (unsigned i = 0; i < 4; ++i) all[i] = join(access.colourType, all[i], one[i]);
      }
    }
  }
  return all;
}

// What a read gives whatever the image holds, when the sampler does not suit the call.
std::optional<Lane> resultOfMisuse(const ImageAccess& access, const Sampler& how) {
  if (how.filter != sampler::kNearest && how.filter != sampler::kLinear) {
    return Lane::unknown(Cause::ImplementationDefined);
  }
  const bool integerCoordinates = access.coordinateType != Scalar::F32;
  if ((integerCoordinates && !how.isExact()) ||
      (!isFloat(access.colourType) && how.filter == sampler::kLinear)) {
    return Lane::voided(Cause::OutsideDomain);
  }
  return std::nullopt;
}

// Where a block access lands. The extension checks bounds in units of four bytes, so only texels of that size
// may be overshot.
struct BytePlace {
  int64_t x = 0, y = 0, rowBytes = 0;
  bool isInRow = false, isInside = false;
};

Problem locateBytes(const ImageAccess& access, BytePlace& place) {
  const ImageDescription& image = access.image;
  const unsigned texel = image.format.texelBytes();
  if (texel > kBlockTexelBytes)
    return ImageProblem{What::WrongChannelType, "a block access needs texels of at most four bytes"};
  for (const Lane& coordinate : access.coordinates) {
    if (coordinate.isVoid()) return ImageProblem{What::VoidCoordinate, "an image coordinate has no value"};
    if (!coordinate.isExact())
      return ImageProblem{What::UndecidedCoordinate, "a block's place depends on a value that is not exact"};
  }
  place = {signExtend(access.coordinates[0].bits, 32), signExtend(access.coordinates[1].bits, 32),
           int64_t{image.size[0]} * texel};
  place.isInRow = place.x >= 0 && place.x + bytesOf(access.colourType) <= place.rowBytes;
  place.isInside = place.isInRow && place.y >= 0 && place.y < image.size[1];
  if (place.isInside || texel == kBlockTexelBytes) return std::nullopt;
  return ImageProblem{What::OutOfRange,
                      fmt::format("a block reaches byte {} of row {}, outside the image", place.x, place.y)};
}

}  // namespace

Problem readImage(const ImageAccess& access, std::optional<uint32_t> samplerBits, Texels& texels,
                  std::span<Lane> colour) {
  if (Problem problem = checkChannelType(access)) return problem;
  std::optional<Sampler> sampling;
  if (samplerBits) {
    sampling = Sampler{.normalised = (*samplerBits & sampler::kNormalised) != 0,
                       .addressing = *samplerBits & sampler::kAddressMask,
                       .filter = *samplerBits & sampler::kFilterMask};
  }
  const Sampler how = sampling.value_or(Sampler{});
  if (how.addressing > sampler::kMirroredRepeat) {
    return ImageProblem{What::BadSampler, "the sampler has no valid addressing mode"};
  }
  if (how.repeats() && !how.normalised) {
    return ImageProblem{What::BadSampler, "a repeating sampler needs normalised coordinates"};
  }
  Box box;
  if (Problem problem = selectTexels(access, sampling, box)) return problem;

  const Lane unbounded = Lane::unknown(how.isExact() ? Cause::WideSet : Cause::NoAccuracyBound);
  Colour result;
  if (const auto misuse = resultOfMisuse(access, how)) {
    result.fill(*misuse);
  } else if (!how.isExact() && access.mode.practical) {
    result = sampleInPractice(access, how, [&](const Position& at) { return colourAt(access, texels, at); });
  } else if (how.filter == sampler::kLinear || box.volume() > kMostTexelsJoined) {
    result.fill(unbounded);
  } else {
    result = joinTexels(access, texels, box);
    // However imprecise the addressing, the nearest filter returns some texel: they may all agree.
    for (Lane& lane : result) {
      if (!how.isExact() && !lane.isVoid() && !isPinned(lane, access.colourType)) lane = unbounded;
    }
  }
  std::copy_n(result.begin(), colour.size(), colour.begin());
  return std::nullopt;
}

Problem writeImage(const ImageAccess& access, Texels& texels, std::span<const Lane> colour) {
  if (Problem problem = checkChannelType(access)) return problem;
  Box box;
  if (Problem problem = selectTexels(access, std::nullopt, box)) return problem;
  if (box.lo != box.hi) {
    return ImageProblem{What::UndecidedCoordinate, "the texel to write depends on a value that is not exact"};
  }
  const ImageFormat format = access.image.format;
  if (colour.size() == 1 && format.order != ChannelOrder::Depth) {
    return ImageProblem{What::WrongChannelType, "a depth image needs the depth channel order"};
  }
  Colour whole{};
  std::ranges::copy(colour, whole.begin());
  const StoredTexel stored = writeTexel(format, access.colourType, access.mode, whole);
  texels.write(offsetOf(access.image, box.lo), std::span(stored).first(format.channels()));
  return std::nullopt;
}

Problem readImageBytes(const ImageAccess& access, Texels& texels, Lane& value) {
  BytePlace place;
  if (Problem problem = locateBytes(access, place)) return problem;
  const int64_t bytes = bytesOf(access.colourType);
  if (!place.isInRow && (bytes != kBlockTexelBytes || place.x % bytes != 0)) {
    // It gets the texel at the edge, but nothing says which of its bytes.
    value = Lane::unknown(Cause::ImplementationDefined);
    return std::nullopt;
  }
  const int64_t row = std::clamp<int64_t>(place.y, 0, access.image.size[1] - 1);
  texels.read(row * place.rowBytes + std::clamp<int64_t>(place.x, 0, place.rowBytes - bytes), {&value, 1});
  return std::nullopt;
}

Problem writeImageBytes(const ImageAccess& access, Texels& texels, const Lane& value) {
  BytePlace place;
  if (Problem problem = locateBytes(access, place)) return problem;
  if (place.isInside) texels.write(place.y * place.rowBytes + place.x, {&value, 1});
  return std::nullopt;
}

void queryImage(ImageQuery query, const ImageDescription& image, std::span<Lane> result) {
  switch (query) {
    case ImageQuery::Width: result[0] = Lane::exact(image.size[0]); break;
    case ImageQuery::Height: result[0] = Lane::exact(image.size[1]); break;
    case ImageQuery::Depth: result[0] = Lane::exact(image.size[2]); break;
    case ImageQuery::ArraySize: result[0] = Lane::exact(image.size[axesOf(image.kind) - 1]); break;
    case ImageQuery::ChannelDataType:
      result[0] = Lane::exact(static_cast<uint64_t>(image.format.type));
      break;
    case ImageQuery::ChannelOrder: result[0] = Lane::exact(static_cast<uint64_t>(image.format.order)); break;
    case ImageQuery::Dim:
      for (size_t i = 0; i < result.size(); ++i) result[i] = Lane::exact(i < 3 ? image.size[i] : 0);
      break;
  }
}

}  // namespace clv::builtins
