// The shape and the format of an image, and the fields of a sampler.
#pragma once

#include <array>
#include <cstdint>

#include "reference/numeric/scalar.h"

namespace clv {

enum class ImageKind : uint8_t { Image1D, Image1DBuffer, Image1DArray, Image2D, Image2DArray, Image3D };

// These two take the values of the API's constants.
enum class ChannelOrder : uint16_t {
  R = 0x10B0,
  A = 0x10B1,
  RG = 0x10B2,
  RGBA = 0x10B5,
  BGRA = 0x10B6,
  Depth = 0x10BD
};
enum class ChannelType : uint16_t {
  SnormInt8 = 0x10D0,
  SnormInt16 = 0x10D1,
  UnormInt8 = 0x10D2,
  UnormInt16 = 0x10D3,
  SignedInt8 = 0x10D7,
  SignedInt16 = 0x10D8,
  SignedInt32 = 0x10D9,
  UnsignedInt8 = 0x10DA,
  UnsignedInt16 = 0x10DB,
  UnsignedInt32 = 0x10DC,
  HalfFloat = 0x10DD,
  Float = 0x10DE,
};

struct ImageFormat {
  ChannelOrder order = ChannelOrder::RGBA;
  ChannelType type = ChannelType::Float;

  constexpr unsigned channels() const {
    if (order == ChannelOrder::RGBA || order == ChannelOrder::BGRA) return 4;
    return order == ChannelOrder::RG ? 2 : 1;
  }
  // How one channel is stored.
  constexpr Scalar scalar() const {
    using enum ChannelType;
    switch (type) {
      case SnormInt8:
      case SignedInt8: return Scalar::I8;
      case SnormInt16:
      case SignedInt16: return Scalar::I16;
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
