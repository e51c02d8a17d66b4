// Conversions between a texel as an image stores it and the colour that a kernel sees.
#pragma once

#include <array>

#include "reference/numeric/format.h"
#include "reference/numeric/image_description.h"
#include "reference/numeric/lane.h"

namespace clv::builtins {

using Colour = std::array<Lane, 4>;
using StoredTexel = std::array<Lane, 4>;  // the first ImageFormat::channels() count

// Whether read_image and write_image with this colour type are defined on this channel type.
bool suitsChannelType(Scalar colour, ChannelType channel);

Colour readTexel(ImageFormat format, Scalar colour, const FloatMode& mode, const StoredTexel& stored);
StoredTexel writeTexel(ImageFormat format, Scalar colour, const FloatMode& mode, const Colour& value);
Colour borderColour(ImageFormat format, Scalar colour, const FloatMode& mode);

// The greatest difference between neighbouring values of a normalised channel.
double stepOf(ImageFormat format);

// For a channel that is neither packed nor in sRGB.
Lane readChannel(ImageFormat format, Scalar colour, const FloatMode& mode, const Lane& stored);
Lane writeChannel(ImageFormat format, Scalar colour, const FloatMode& mode, const Lane& value);

}  // namespace clv::builtins
