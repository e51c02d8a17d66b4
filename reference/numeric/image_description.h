// The shape and the format of an image, and the fields of a sampler.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "reference/numeric/scalar.h"

namespace clv {

enum class ImageKind : uint8_t { Image1D, Image1DBuffer, Image1DArray, Image2D, Image2DArray, Image3D };

// These two take the values of the API's constants.
enum class ChannelOrder : uint16_t {
  R = 0x10B0,
  A = 0x10B1,
  RG = 0x10B2,
  RA = 0x10B3,
  RGB = 0x10B4,
  RGBA = 0x10B5,
  BGRA = 0x10B6,
  ARGB = 0x10B7,
  Intensity = 0x10B8,
  Luminance = 0x10B9,
  RGBx = 0x10BC,
  Depth = 0x10BD,
  SRGBA = 0x10C1,
  SBGRA = 0x10C2,
  ABGR = 0x10C3,
};
enum class ChannelType : uint16_t {
  SnormInt8 = 0x10D0,
  SnormInt16 = 0x10D1,
  UnormInt8 = 0x10D2,
  UnormInt16 = 0x10D3,
  UnormShort565 = 0x10D4,
  UnormShort555 = 0x10D5,
  UnormInt101010 = 0x10D6,
  SignedInt8 = 0x10D7,
  SignedInt16 = 0x10D8,
  SignedInt32 = 0x10D9,
  UnsignedInt8 = 0x10DA,
  UnsignedInt16 = 0x10DB,
  UnsignedInt32 = 0x10DC,
  HalfFloat = 0x10DD,
  Float = 0x10DE,
  UnormInt1010102 = 0x10E0,
  UnormInt2101010 = 0x10E5,
};

// A letter for each channel, in the order of storage: a component of the colour, `i` for an intensity or `l`
// for a luminance. Empty for a value that is no enumerator.
constexpr std::string_view channelsOf(ChannelOrder order) {
  using enum ChannelOrder;
  switch (order) {
    case R:
    case Depth: return "r";
    case A: return "a";
    case RG: return "rg";
    case RA: return "ra";
    case RGB:
    case RGBx: return "rgb";
    case RGBA:
    case SRGBA: return "rgba";
    case BGRA:
    case SBGRA: return "bgra";
    case ARGB: return "argb";
    case ABGR: return "abgr";
    case Intensity: return "i";
    case Luminance: return "l";
  }
  return "";
}

// The widths of the channels that share a word, from its high end. Bits above them are undefined. All are 0
// for a type that is not packed.
constexpr std::array<unsigned, 4> packedBitsOf(ChannelType type) {
  switch (type) {
    case ChannelType::UnormShort565: return {5, 6, 5};
    case ChannelType::UnormShort555: return {5, 5, 5};
    case ChannelType::UnormInt101010: return {10, 10, 10};
    case ChannelType::UnormInt1010102: return {10, 10, 10, 2};
    case ChannelType::UnormInt2101010: return {2, 10, 10, 10};
    default: return {};
  }
}

struct ImageFormat {
  ChannelOrder order = ChannelOrder::RGBA;
  ChannelType type = ChannelType::Float;

  constexpr bool isPacked() const { return packedBitsOf(type)[0] != 0; }
  constexpr bool isSrgb() const { return order == ChannelOrder::SRGBA || order == ChannelOrder::SBGRA; }
  // Whether the reference models it. CL_Rx, CL_RGx, CL_sRGB and CL_sRGBx are left out: drivers and the
  // specification disagree on the size of their texels, or give them one that is no power of two.
  constexpr bool isKnown() const {
    using enum ChannelType;
    if (type == UnormInt1010102) return order == ChannelOrder::RGBA;
    if (type == UnormInt2101010) return order == ChannelOrder::ABGR;
    if (isSrgb()) return type == UnormInt8;
    return type >= SnormInt8 && type <= Float && !channelsOf(order).empty() &&
           isPacked() == (channelsOf(order).size() == 3);
  }

  // A texel is stored as so many of `scalar`: its channels, or its bytes if it is packed.
  constexpr unsigned channels() const {
    if (isPacked()) return packedBitsOf(type)[1] == 10 ? 4 : 2;
    return static_cast<unsigned>(channelsOf(order).size());
  }
  constexpr Scalar scalar() const {
    using enum ChannelType;
    switch (type) {
      case SnormInt8:
      case SignedInt8: return Scalar::I8;
      case SnormInt16:
      case SignedInt16: return Scalar::I16;
      case UnormShort565:
      case UnormShort555:
      case UnormInt101010:
      case UnormInt1010102:
      case UnormInt2101010:
      case UnormInt8:
      case UnsignedInt8: return Scalar::U8;
      case UnormInt16:
      case UnsignedInt16: return Scalar::U16;
      case SignedInt32: return Scalar::I32;
      case UnsignedInt32: return Scalar::U32;
      case HalfFloat: return Scalar::F16;
      case Float: break;
    }
    return Scalar::F32;
  }
  constexpr unsigned texelBytes() const { return channels() * bytesOf(scalar()); }
  friend constexpr auto operator<=>(const ImageFormat&, const ImageFormat&) = default;
};

// Texels are packed, x fastest. An array's layers are its last dimension.
struct ImageDescription {
  ImageKind kind = ImageKind::Image2D;
  ImageFormat format;
  std::array<uint32_t, 3> size{1, 1, 1};

  constexpr uint64_t bytes() const { return uint64_t{size[0]} * size[1] * size[2] * format.texelBytes(); }
  friend constexpr auto operator<=>(const ImageDescription&, const ImageDescription&) = default;
};

// A sampler is an integer with these fields, as Clang's header defines the CLK_ constants.
namespace sampler {
constexpr uint32_t kNormalised = 1;
constexpr uint32_t kAddressMask = 0xE, kNone = 0, kClampToEdge = 2, kClamp = 4, kRepeat = 6,
                   kMirroredRepeat = 8;
constexpr uint32_t kFilterMask = 0x30, kNearest = 0x10, kLinear = 0x20;
}  // namespace sampler

}  // namespace clv
