// Makes a Builtin of a Function: its overloads, its lanes, its row of the coverage table and its inputs.
#include <fmt/core.h>

#include "reference/builtins/math_declarations.h"

namespace clv::builtins::math {
namespace {

void evaluateLanes(const Function& function, const Call& call, Lane* results) {
  const std::vector<ValueType>& parameters = call.signature.parameters;
  FloatMode mode = call.mode;
  if (function.alwaysRelaxed && mode.practical) mode.unsafeMath = mode.noSignedZeros = true;
  Context context(formatOf(parameters[0].scalar), mode);
  context.support.mayFlush |= function.alwaysMayFlush;
  std::array<const Lane*, 3> operands{};
  for (unsigned lane = 0; lane < call.signature.result.lanes; ++lane) {
    for (size_t i = 0; i < parameters.size(); ++i)
      operands[i] = call.arguments[i] + (parameters[i].lanes == 1 ? 0 : lane);
    results[lane] = evaluate(function, context, std::span(operands).first(parameters.size()));
  }
}

std::string describeAccuracy(const Function& function, Scalar type) {
  const double ulps = function.accuracy.of(formatOf(type), false);
  if (ulps != kNoBound && function.absoluteError > 0)
    return fmt::format("{:g} absolute", function.absoluteError);
  return describeUlps(ulps);
}

}  // namespace

void LanewiseEvaluator::operator()(const Call& call) const {
  evaluateLanes(function, call, call.result);
  if (second && call.secondResult != nullptr) evaluateLanes(*second, call, call.secondResult);
}

std::string describeUlps(double ulps) {
  if (ulps == kNoBound) return "no bound";
  return ulps == kCorrectlyRounded ? "correctly rounded" : fmt::format("{:g} ulp", ulps);
}

std::vector<Signature> signaturesOf(const Shape& shape) {
  std::vector<Signature> signatures;
  const auto add = [&](Scalar type, uint8_t lanes, unsigned broadcast) {
    Signature signature{.result = {shape.intResult ? Scalar::I32 : type, lanes}};
    for (unsigned i = 0; i < shape.arity; ++i) {
      signature.parameters.push_back(
          {shape.isInt(i) ? Scalar::I32 : type, (broadcast >> i & 1) != 0 ? uint8_t{1} : lanes});
    }
    signatures.push_back(std::move(signature));
  };
  for (Scalar type : {Scalar::F16, Scalar::F32, Scalar::F64}) {
    if (shape.floatOnly && type != Scalar::F32) continue;
    for (uint8_t lanes : {1, 2, 3, 4, 8, 16}) {
      add(type, lanes, 0);
      if (lanes > 1 && shape.broadcast != 0) add(type, lanes, shape.broadcast);
    }
  }
  return signatures;
}

Builtin declare(Section section, const Function& function, const std::optional<Function>& second) {
  Builtin builtin{.name = std::string(function.name), .section = section};
  builtin.signatures = [function, second] {
    std::vector<Signature> signatures = signaturesOf(function.shape);
    if (!second) return signatures;
    for (Signature& signature : signatures) {
      signature.secondResult = signature.result;
      if (second->shape.intResult) signature.secondResult->scalar = Scalar::I32;
    }
    return signatures;
  };
  builtin.evaluate = LanewiseEvaluator{function, second};
  if (function.precise != nullptr || function.accuracy.f64 != kCorrectlyRounded) {
    builtin.accuracy = [function](Scalar type) { return describeAccuracy(function, type); };
    const double ulps = function.accuracy.f32;
    if (ulps != kNoBound && ulps != kCorrectlyRounded && function.absoluteError == 0)
      builtin.floatUlps = ulps;
  }
  builtin.hardInputs = [function](const Signature& signature) {
    Inputs inputs(signature);
    inputs.addEdgeCases();
    if (function.inputs != nullptr) function.inputs(inputs);
    return inputs.rows();
  };
  return builtin;
}

}  // namespace clv::builtins::math
