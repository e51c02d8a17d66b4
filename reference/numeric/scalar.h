// The scalar and vector types of OpenCL C.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace clv {

// Bool is one bit wide and lives in registers only. Pointers and size_t are U32 or U64.
enum class Scalar : uint8_t { Bool, I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64 };

constexpr unsigned bitsOf(Scalar scalar) {
  constexpr std::array<uint8_t, 12> kBits{1, 8, 8, 16, 16, 32, 32, 64, 64, 16, 32, 64};
  return kBits[static_cast<size_t>(scalar)];
}
constexpr unsigned bytesOf(Scalar scalar) { return (bitsOf(scalar) + 7) / 8; }
constexpr bool isFloat(Scalar scalar) { return scalar >= Scalar::F16; }
constexpr bool isSignedInt(Scalar scalar) {
  return scalar == Scalar::I8 || scalar == Scalar::I16 || scalar == Scalar::I32 || scalar == Scalar::I64;
}
constexpr Scalar unsignedOfBits(unsigned bits) {
  if (bits == 1) return Scalar::Bool;
  return bits == 8 ? Scalar::U8 : bits == 16 ? Scalar::U16 : bits == 32 ? Scalar::U32 : Scalar::U64;
}
constexpr Scalar floatOfBits(unsigned bits) {
  return bits == 16 ? Scalar::F16 : bits == 32 ? Scalar::F32 : Scalar::F64;
}
constexpr Scalar signedOfBits(unsigned bits) {
  return bits == 8 ? Scalar::I8 : bits == 16 ? Scalar::I16 : bits == 32 ? Scalar::I32 : Scalar::I64;
}
constexpr std::string_view nameOf(Scalar scalar) {
  constexpr std::array<std::string_view, 12> kNames{"bool", "char", "uchar", "short", "ushort", "int",
                                                    "uint", "long", "ulong", "half",  "float",  "double"};
  return kNames[static_cast<size_t>(scalar)];
}

constexpr uint64_t maskOf(unsigned bits) { return bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1; }
constexpr int64_t signExtend(uint64_t value, unsigned bits) {
  return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits);
}

constexpr unsigned kMaxLanes = 16;

struct ValueType {
  Scalar scalar = Scalar::U32;
  uint8_t lanes = 1;  // 0 for `void`

  friend constexpr auto operator<=>(const ValueType&, const ValueType&) = default;
};

inline std::string nameOf(ValueType type) {
  if (type.lanes == 0) return "void";
  return std::string(nameOf(type.scalar)) + (type.lanes > 1 ? std::to_string(type.lanes) : "");
}

}  // namespace clv
