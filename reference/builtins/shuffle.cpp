// "Miscellaneous Vector Functions". vec_step is the compiler's.
#include "reference/builtins/lanewise.h"
#include "reference/builtins/passed_floats.h"
#include "reference/builtins/sections.h"
#include "reference/numeric/int_ops.h"
#include "reference/numeric/lane_ops.h"

namespace clv::builtins {
namespace {

void shuffle(const Call& call) {
  const ValueType source = call.signature.parameters[0];
  const size_t sources = call.signature.parameters.size() - 1;
  const unsigned bits = bitsOf(source.scalar);
  auto element = [&](uint64_t index) -> const Lane& {
    return call.arguments[index / source.lanes][index % source.lanes];
  };
  for (unsigned lane = 0; lane < call.signature.result.lanes; ++lane) {
    const Lane index =
        intBinary(IntOp::And, bits, call.arguments[sources][lane], Lane::exact(sources * source.lanes - 1));
    if (index.isVoid()) {
      call.result[lane] = index;
      continue;
    }
    const auto indices = unsignedBounds(bits, index);
    call.result[lane] = element(indices.lo);
    for (uint64_t i = indices.lo + 1; i <= indices.hi; ++i)
      call.result[lane] = join(source.scalar, call.result[lane], element(i));
    call.result[lane] = orQuieted(source.scalar, call.result[lane]);
  }
}

Builtin shuffleOf(const char* name, size_t sources) {
  auto overloads = [sources](ValueType source) {
    std::vector<Signature> signatures;
    if (source.lanes == 1 || source.lanes == 3) return signatures;
    for (const uint8_t width : {2, 4, 8, 16}) {
      const ValueType result{source.scalar, width};
      signatures.push_back({result, std::vector(sources, source)});
      signatures.back().parameters.push_back(gentype::unsignedLike(result));
    }
    return signatures;
  };
  // Distinct elements, and every index, with and without the bits that must be ignored.
  auto inputs = [sources](const Signature& signature) {
    const uint64_t mask = maskOf(bitsOf(signature.result.scalar));
    std::vector<InputRow> rows;
    for (uint64_t i = 0; i < 64; ++i) {
      InputRow& row = rows.emplace_back();
      for (size_t source = 0; source < sources; ++source)
        row.push_back((0x4040404040404000 + 64 * source + i) & mask);
      row.push_back((i < 32 ? 31 - i : ~(i * 7)) & mask);
    }
    return rows;
  };
  return {.name = name,
          .section = Section::Vector,
          .signatures = gentype::over(gentype::kScalars, overloads),
          .evaluate = shuffle,
          .hardInputs = inputs,
          .languageVersion = 110};
}

}  // namespace

std::vector<Builtin> vectorBuiltins() { return {shuffleOf("shuffle", 1), shuffleOf("shuffle2", 2)}; }

}  // namespace clv::builtins
