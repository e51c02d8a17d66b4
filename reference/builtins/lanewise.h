// The adapter between a builtin's call and a reference that sees one lane, and the overloads of gentype.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "reference/builtins/builtin.h"

namespace clv::builtins {

constexpr size_t kMaxLaneArguments = 4;

// One lane of a call. A scalar argument is the same in every lane.
struct LaneCall {
  const Signature& signature;
  const FloatMode& mode;
  std::array<const Lane*, kMaxLaneArguments> lanes{};

  size_t size() const { return signature.parameters.size(); }
  const Lane& operator[](size_t index) const { return *lanes[index]; }
  Scalar type(size_t index = 0) const { return signature.parameters[index].scalar; }
};

// Makes Builtin::evaluate of a function from LaneCall to Lane.
template <typename Reference>
std::function<void(const Call&)> eachLane(Reference reference) {
  return [reference](const Call& call) {
    LaneCall one{call.signature, call.mode};
    for (unsigned lane = 0; lane < call.signature.result.lanes; ++lane) {
      for (size_t i = 0; i < one.size(); ++i) {
        one.lanes[i] = call.arguments[i] + (call.signature.parameters[i].lanes > 1 ? lane : 0);
      }
      call.result[lane] = reference(one);
    }
  };
}

namespace gentype {

constexpr std::array<uint8_t, 6> kWidths{1, 2, 3, 4, 8, 16};
inline constexpr std::array kScalars{Scalar::I8,  Scalar::U8,  Scalar::I16, Scalar::U16,
                                     Scalar::I32, Scalar::U32, Scalar::I64, Scalar::U64,
                                     Scalar::F16, Scalar::F32, Scalar::F64};
constexpr std::span<const Scalar> kIntegers = std::span(kScalars).first(8);
constexpr std::span<const Scalar> kFloats = std::span(kScalars).last(3);

constexpr ValueType signedLike(ValueType type) { return {signedOfBits(bitsOf(type.scalar)), type.lanes}; }
constexpr ValueType unsignedLike(ValueType type) { return {unsignedOfBits(bitsOf(type.scalar)), type.lanes}; }

// Makes Builtin::signatures of the overloads that a builtin has for each width of each of `scalars`.
using Overloads = std::function<std::vector<Signature>(ValueType)>;
std::function<std::vector<Signature>()> over(std::span<const Scalar> scalars, Overloads overloads);

}  // namespace gentype
}  // namespace clv::builtins
