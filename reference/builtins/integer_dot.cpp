// cl_khr_integer_dot_product.
#include <array>

#include "reference/builtins/sections.h"
#include "reference/numeric/float_ops.h"
#include "reference/numeric/int_ops.h"
#include "reference/numeric/lane_ops.h"

namespace clv::builtins {
namespace {

struct Factors {
  const char* suffix;
  Scalar first, second, result;
};
constexpr std::array<Factors, 4> kFactors{{{"uu_uint", Scalar::U8, Scalar::U8, Scalar::U32},
                                           {"ss_int", Scalar::I8, Scalar::I8, Scalar::I32},
                                           {"us_int", Scalar::U8, Scalar::I8, Scalar::I32},
                                           {"su_int", Scalar::I8, Scalar::U8, Scalar::I32}}};

// Summed in 64 bits, where nothing overflows, and then saturated, which only an accumulator can need.
void dot(const Call& call, Scalar first, Scalar second) {
  auto widen = [&](Scalar from, const Lane& lane) { return convert({from, Scalar::I64}, call.mode, lane); };
  auto component = [&](size_t argument, unsigned index) {
    const bool packed = call.signature.parameters[argument].lanes == 1;
    return packed ? byteOf(*call.arguments[argument], 4, index) : call.arguments[argument][index];
  };
  const Scalar result = call.signature.result.scalar;
  Lane sum = call.signature.parameters.size() == 3 ? widen(result, *call.arguments[2]) : Lane::exact(0);
  for (unsigned i = 0; i < 4; ++i) {
    sum = intBinary(IntOp::Add, 64, sum,
                    intBinary(IntOp::Mul, 64, widen(first, component(0, i)), widen(second, component(1, i))));
  }
  *call.result = convert({.from = Scalar::I64, .to = result, .saturate = true}, call.mode, sum);
}

Signature signatureOf(Scalar result, ValueType first, ValueType second, bool accumulates) {
  Signature signature{{result, 1}, {first, second}};
  if (accumulates) signature.parameters.push_back({result, 1});
  return signature;
}

// The extreme bytes, and accumulators that they push over each limit or leave just short of it.
std::vector<InputRow> extremeInputs(const Signature& signature) {
  const uint64_t repeat = signature.parameters[0].lanes == 1 ? 0x01010101 : 1;
  std::vector<InputRow> rows;
  for (const uint64_t a : {0x01, 0x7f, 0x80, 0xff}) {
    for (const uint64_t b : {0x01, 0x7f, 0x80, 0xff}) {
      for (const uint64_t accumulator : {0x7ffffffbU, 0x7fff0000U, 0x80000003U, 0xfffffffbU}) {
        rows.push_back({a * repeat, b * repeat, accumulator});
        rows.back().resize(signature.parameters.size());
        if (signature.parameters.size() == 2) break;
      }
    }
  }
  return rows;
}

Builtin vectorDot(const char* name, bool accumulates) {
  return {.name = name,
          .section = Section::Integer,
          .signatures =
              [accumulates] {
                std::vector<Signature> all;
                all.reserve(kFactors.size());
                for (const Factors& factors : kFactors) {
                  all.push_back(
                      signatureOf(factors.result, {factors.first, 4}, {factors.second, 4}, accumulates));
                }
                return all;
              },
          .evaluate =
              [](const Call& call) {
                dot(call, call.signature.parameters[0].scalar, call.signature.parameters[1].scalar);
              },
          .hardInputs = extremeInputs,
          .extension = "__opencl_c_integer_dot_product_input_4x8bit"};
}

Builtin packedDot(const std::string& stem, const Factors& factors, bool accumulates) {
  const Signature signature = signatureOf(factors.result, {Scalar::U32, 1}, {Scalar::U32, 1}, accumulates);
  return {.name = stem + "_4x8packed_" + factors.suffix,
          .section = Section::Integer,
          .signatures = [signature] { return std::vector{signature}; },
          .evaluate = [factors](const Call& call) { dot(call, factors.first, factors.second); },
          .hardInputs = extremeInputs,
          .extension = "__opencl_c_integer_dot_product_input_4x8bit_packed"};
}

}  // namespace

std::vector<Builtin> integerDotBuiltins() {
  std::vector<Builtin> builtins;
  for (const bool accumulates : {false, true}) {
    const char* stem = accumulates ? "dot_acc_sat" : "dot";
    builtins.push_back(vectorDot(stem, accumulates));
    for (const Factors& factors : kFactors) builtins.push_back(packedDot(stem, factors, accumulates));
  }
  return builtins;
}

}  // namespace clv::builtins
