// Conversions between a channel as an image stores it and as a kernel sees it.
#pragma once

#include "reference/numeric/format.h"
#include "reference/numeric/image_description.h"
#include "reference/numeric/lane.h"

namespace clv::builtins {

// Whether read_image and write_image with this colour type are defined on this channel type.
bool suitsChannelType(Scalar colour, ChannelType channel);

Lane readChannel(ImageFormat format, Scalar colour, const FloatMode& mode, const Lane& stored);
Lane writeChannel(ImageFormat format, Scalar colour, const FloatMode& mode, const Lane& value);

}  // namespace clv::builtins
