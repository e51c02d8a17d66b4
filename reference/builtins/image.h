// read_image, write_image and the image queries: addressing, filtering and texel conversion.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "reference/numeric/format.h"
#include "reference/numeric/image_description.h"
#include "reference/numeric/lane.h"

namespace clv::builtins {

// An image's bytes. `channels` are in storage order, each of the format's scalar type.
class Texels {
 public:
  virtual ~Texels() = default;
  virtual void read(uint64_t byteOffset, std::span<Lane> channels) = 0;
  virtual void write(uint64_t byteOffset, std::span<const Lane> channels) = 0;
};

struct ImageAccess {
  const ImageDescription& image;
  const FloatMode& mode;
  Scalar coordinateType;  // I32 or F32
  std::span<const Lane> coordinates;
  Scalar colourType;  // F32, F16, I32 or U32
};

struct ImageProblem {
  enum class What : uint8_t { OutOfRange, WrongChannelType, BadSampler, VoidCoordinate, UndecidedCoordinate };
  What what;
  std::string message;
};

// `colour` has four lanes, or one for a depth image.
std::optional<ImageProblem> readImage(const ImageAccess& access, std::optional<uint32_t> samplerBits,
                                      Texels& texels, std::span<Lane> colour);
std::optional<ImageProblem> writeImage(const ImageAccess& access, Texels& texels,
                                       std::span<const Lane> colour);

// One work-item's part of a block read or write: a value of the colour type, as it is stored, at a row and a
// byte within it. `texels` holds values of that type.
std::optional<ImageProblem> readImageBytes(const ImageAccess& access, Texels& texels, Lane& value);
std::optional<ImageProblem> writeImageBytes(const ImageAccess& access, Texels& texels, const Lane& value);

enum class ImageQuery : uint8_t { Width, Height, Depth, Dim, ArraySize, ChannelDataType, ChannelOrder };
void queryImage(ImageQuery query, const ImageDescription& image, std::span<Lane> result);

}  // namespace clv::builtins
