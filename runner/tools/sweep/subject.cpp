#include "runner/tools/sweep/subject.h"

#include <cmath>

#include "reference/builtins/math_declarations.h"
#include "reference/numeric/lane_ops.h"

namespace clv::sweep {
namespace {

// The host's estimate of an exact value leaves this much doubt about an error, relative to its bound.
constexpr double kDoubt = 1e-4;

std::optional<builtins::Signature> scalarOverloadOf(const builtins::Builtin& builtin, Scalar type) {
  for (builtins::Signature& signature : builtin.signatures()) {
    if (signature.result.lanes == 1 &&
        (signature.result.scalar == type || signature.parameters[0].scalar == type))
      return std::move(signature);
  }
  return std::nullopt;
}

bool isBounded(const builtins::Builtin& builtin, Scalar type) {
  return !builtin.accuracy ||
         builtin.accuracy(type) != builtins::math::describeUlps(builtins::math::kNoBound);
}

}  // namespace

Subject::Subject(const std::string& name, ValueType type, const FloatMode& mode)
    : builtin_(builtins::findBuiltin(name)),
      type_(type),
      mode_(mode),
      signature_(scalarOverloadOf(*builtin_, type.scalar).value()),
      outputs_{{signature_.result.scalar}},
      hasBound_(isBounded(*builtin_, type.scalar)),
      mayFlush_(mode.of(formatOf(type.scalar)).mayFlush) {
  if (signature_.secondResult) outputs_.push_back({signature_.secondResult->scalar});
  const auto* declared = builtin_->evaluate.target<builtins::math::LanewiseEvaluator>();
  if (declared == nullptr) return;
  outputs_[0].function = &declared->function;
  if (declared->second) outputs_[1].function = &*declared->second;
  mayFlush_ |= declared->function.alwaysMayFlush;
  const std::vector<builtins::ErrorGauge> gauges = builtins::errorGaugesOf(*builtin_, signature_, mode);
  for (size_t i = 0; i < gauges.size(); ++i) outputs_[i].gauge = gauges[i];
}

std::vector<std::string> Subject::namesFor(Scalar type) {
  std::vector<std::string> names;
  for (const builtins::Builtin& builtin : builtins::allBuiltins()) {
    if (builtin.section == builtins::Section::Math && scalarOverloadOf(builtin, type) &&
        (isBounded(builtin, type) || builtin.name.starts_with("native_")))
      names.push_back(builtin.name);
  }
  return names;
}

Lane Subject::allowed(size_t output, const Arguments& arguments) const {
  const std::array lanes{Lane::exact(arguments[0]), Lane::exact(arguments[1]), Lane::exact(arguments[2])};
  const std::array operands{&lanes[0], &lanes[1], &lanes[2]};
  Lane first, second;
  builtin_->evaluate({signature_, mode_, std::span(operands).first(signature_.parameters.size()), &first,
                      output == 1 ? &second : nullptr});
  return output == 1 ? second : first;
}

Assessment Subject::judge(size_t output, const Arguments& arguments, uint64_t seen) const {
  const Output& judged = outputs_[output];
  Assessment finding{.allowed = allowed(output, arguments)};
  if (finding.allowed.isVoid() || (isOpaque(finding.allowed) && !judged.gauge)) return finding;
  const bool isAllowed = allows(finding.allowed, judged.type, seen);
  if (judged.gauge) {
    measure(judged, arguments, decode(formatOf(judged.type), seen), isAllowed, finding);
  } else {
    finding.kind = isAllowed ? Assessment::Kind::Right : Assessment::Kind::WrongEdgeCase;
  }
  return finding;
}

void Subject::measure(const Output& output, const Arguments& arguments, double seen, bool isAllowed,
                      Assessment& finding) const {
  using enum Assessment::Kind;
  const Format format = formatOf(type_.scalar);
  const auto isFlushable = [&](double value) {
    return mayFlush_ && value != 0 && std::abs(value) < leastNormal(format);
  };
  builtins::ArgumentValues values;
  bool hasFiniteOperands = true, hasFlushableOperand = false;
  for (size_t i = 0; i < values.size(); ++i) {
    const bool isInt = i < signature_.parameters.size() && !isFloat(signature_.parameters[i].scalar);
    values[i][0] = isInt ? static_cast<double>(signExtend(arguments[i], 32)) : decode(format, arguments[i]);
    hasFiniteOperands &= std::isfinite(values[i][0]);
    hasFlushableOperand |= isFlushable(values[i][0]);
  }
  // With no bound, a flushed operand cannot be told from a large error.
  if (!hasBound_ && hasFlushableOperand) {
    finding.kind = Excused;
    return;
  }

  const builtins::Deviation deviation = output.gauge->measure(values, 0, seen);
  const double rounded = roundTo(format, deviation.exact);
  finding.exact = deviation.exact;
  if (!std::isfinite(seen) || !std::isfinite(rounded)) {
    const bool isDue = seen == rounded || (std::isnan(seen) && std::isnan(rounded));
    finding.kind = !isAllowed ? WrongNonFinite : isDue ? Right : Excused;
    return;
  }
  finding.error = std::fmin(deviation.size, kGreatestError);
  const double bound = output.gauge->bound.value_or(builtins::math::kNoBound);
  if (isAllowed) {
    const bool byAnotherRule =
        finding.error > bound * (1 + kDoubt) || (seen == 0 && isFlushable(deviation.exact));
    finding.kind = byAnotherRule && seen != rounded ? Excused : Measured;
  } else {
    finding.kind = hasFiniteOperands && finding.error > bound * (1 - kDoubt) ? Beyond : WrongEdgeCase;
  }
}

}  // namespace clv::sweep
