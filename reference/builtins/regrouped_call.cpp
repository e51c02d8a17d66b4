// A call of a float builtin under unsafe math. The builtin sees the sets that any grouping may give its
// arguments, and its result is a factor of whatever expression uses it (numeric/regrouping.h).
#include <algorithm>
#include <array>

#include "reference/builtins/builtin.h"
#include "reference/numeric/float_ops.h"
#include "reference/numeric/regrouping.h"

namespace clv::builtins {
namespace {

bool computesWithFloats(const Builtin& builtin, const Signature& signature) {
  return builtin.section != Section::Relational && builtin.section != Section::Conversion &&
         builtin.section != Section::Vector && isFloat(signature.parameters[0].scalar);
}

bool anyArgument(const Call& call, bool (*test)(const Lane&)) {
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    if (std::any_of(call.arguments[i], call.arguments[i] + call.signature.parameters[i].lanes, test))
      return true;
  }
  return false;
}

void evaluateOnSets(const Builtin& builtin, const Call& call) {
  std::array<std::array<Lane, kMaxLanes>, 3> lanes;
  std::array<const Lane*, 3> arguments{};
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const auto [scalar, count] = call.signature.parameters[i];
    std::transform(call.arguments[i], call.arguments[i] + count, lanes[i].begin(),
                   [format = formatOf(scalar)](const Lane& lane) {
                     return lane.flags & Lane::kRegroupable ? laneOf(format, regroupedSet(format, lane))
                                                            : lane;
                   });
    arguments[i] = lanes[i].data();
  }
  builtin.evaluate({call.signature, call.mode, std::span(arguments).first(call.arguments.size()), call.result,
                    call.secondResult});
}

std::optional<Terms> termsOfCall(const Builtin& builtin, const Call& call, unsigned lane,
                                 const Lane& result) {
  const Format format = formatOf(call.signature.parameters[0].scalar);
  std::optional<Terms> terms = termsOf(format, result);
  if (!terms) return terms;
  if (builtin.isMultiplyAdd) {
    const auto operand = [&](size_t i) { return termsOf(format, call.arguments[i][lane]).value_or(*terms); };
    return sumOf(format, call.mode, productOf(format, call.mode, operand(0), operand(1)), operand(2));
  }
  terms->grain = 0;
  terms->additions = builtin.additions;
  return terms;
}

void markAsFactors(const Builtin& builtin, const Call& call, Lane* results, ValueType type) {
  for (unsigned lane = 0; lane < type.lanes && isFloat(type.scalar); ++lane) {
    Lane& result = results[lane];
    if (result.flags & Lane::kRegroupable) continue;
    if (const std::optional<Terms> terms = termsOfCall(builtin, call, lane, result))
      result = asWritten(formatOf(type.scalar), result, *terms);
  }
}

}  // namespace

void evaluateInExpression(const Builtin& builtin, const Call& call) {
  const Signature& signature = call.signature;
  if (!call.mode.unsafeMath || !computesWithFloats(builtin, signature)) return builtin.evaluate(call);

  const bool rounds = builtin.accuracy && builtin.section != Section::Integer;
  if (!call.mode.practical && anyArgument(call, rounds ? roundsWhenRegrouped : dependsOnGrouping)) {
    std::fill_n(call.result, signature.result.lanes, Lane::unknown(Cause::Reassociation));
    if (call.secondResult != nullptr)
      std::fill_n(call.secondResult, signature.secondResult->lanes, Lane::unknown(Cause::Reassociation));
    return;
  }
  if (builtin.isMultiplyAdd && call.mode.practical &&
      anyArgument(call, [](const Lane& lane) { return !lane.isExact() || lane.flags != 0; })) {
    const Format format = formatOf(signature.result.scalar);
    for (unsigned i = 0; i < signature.result.lanes; ++i) {
      const Lane product =
          floatBinary(FloatOp::Mul, format, call.mode, call.arguments[0][i], call.arguments[1][i]);
      call.result[i] = floatBinary(FloatOp::Add, format, call.mode, product, call.arguments[2][i]);
    }
    return;
  }
  evaluateOnSets(builtin, call);
  if (!rounds) return;
  markAsFactors(builtin, call, call.result, signature.result);
  if (call.secondResult != nullptr) markAsFactors(builtin, call, call.secondResult, *signature.secondResult);
}

}  // namespace clv::builtins
