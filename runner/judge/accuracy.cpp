#include "runner/judge/accuracy.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "reference/numeric/lane_ops.h"
#include "runner/judge/places.h"

namespace clv::judge {
namespace {

// The host's estimate of an exact value leaves this much doubt about an error, relative to its bound.
constexpr double kDoubt = 1e-4;

uint64_t strideOf(ValueType type) {
  return uint64_t{bytesOf(type.scalar)} * (type.lanes == 3 ? 4 : type.lanes);
}

double valueAt(const Bytes& bytes, uint64_t offset, Scalar type) {
  const uint64_t bits = bitsAt(bytes, offset, type);
  return isFloat(type) ? decode(formatOf(type), bits) : static_cast<double>(signExtend(bits, bitsOf(type)));
}

std::string storeOf(const std::string& builtin, const builtins::Signature& signature) {
  std::string statement = "out[i] = " + builtin + "(";
  for (size_t i = 0; i < signature.parameters.size(); ++i)
    statement += fmt::format("{}x{}[i]", i > 0 ? ", " : "", i);
  return statement + (signature.secondResult ? ", &stored);" : ");");
}

// With enough digits to tell the values of `type` apart.
std::string describeValue(double value, Scalar type) {
  return type == Scalar::F64 ? fmt::format("{}", value)
                             : fmt::format("{:.{}g}", value, isFloat(type) ? 9 : 10);
}

}  // namespace

std::optional<AccuracyMeter> AccuracyMeter::forKernel(std::string_view source,
                                                      const std::vector<LaunchSpec>& specs,
                                                      const FloatMode& mode) {
  if (specs.empty() || specs.front().isSequence() || !specs.front().arguments.contains("x0"))
    return std::nullopt;
  const std::optional<Content>& content = specs.front().arguments.at("x0").content;
  const builtins::Builtin* builtin = content ? builtins::findBuiltin(content->builtin) : nullptr;
  if (builtin == nullptr) return std::nullopt;
  for (const builtins::Signature& signature : builtin->signatures()) {
    if (signature.parameters != content->parameterTypes) continue;
    if (source.find(storeOf(builtin->name, signature)) == std::string_view::npos) break;
    return forBuiltin(*builtin, signature, mode);
  }
  return std::nullopt;
}

std::optional<AccuracyMeter> AccuracyMeter::forBuiltin(const builtins::Builtin& builtin,
                                                       const builtins::Signature& signature,
                                                       const FloatMode& mode) {
  AccuracyMeter meter;
  meter.signature_ = signature;
  meter.gauges_ = builtins::errorGaugesOf(builtin, signature, mode);
  if (meter.gauges_.empty()) return std::nullopt;
  constexpr std::array kUnits{"ulp", "absolute", "scaled"};
  meter.accuracy_.builtin = builtin.name;
  meter.accuracy_.type = nameOf(*std::max_element(signature.parameters.begin(), signature.parameters.end()));
  meter.accuracy_.unit = kUnits[static_cast<size_t>(meter.gauges_.front().unit)];
  meter.accuracy_.allowed = meter.gauges_.front().bound;
  return meter;
}

void AccuracyMeter::add(const PlannedTrial& planned, const std::vector<Bytes>& memory) {
  if (memory.size() != signature_.parameters.size() + (signature_.secondResult ? 2 : 1)) return;
  for (size_t output = 0; output < gauges_.size(); ++output) addOutput(planned, output, memory[output]);
}

void AccuracyMeter::addOutput(const PlannedTrial& planned, size_t output, const Bytes& seen) {
  const AllowedMemory& allowed = planned.allowed[output];
  const std::vector<ValueType>& parameters = signature_.parameters;
  const auto inputs = std::span(planned.trial.memory).last(parameters.size());
  const ValueType type = signature_.result;
  uint64_t calls = allowed.written.empty() ? 0 : (allowed.written.back().end - 1) / strideOf(type) + 1;
  calls = std::min(calls, seen.size() / strideOf(type));
  for (size_t i = 0; i < parameters.size(); ++i)
    calls = std::min(calls, inputs[i].contents.size() / strideOf(parameters[i]));

  builtins::ArgumentValues arguments{};
  auto loose = allowed.loose.begin();
  for (uint64_t call = 0; call < calls; ++call) {
    for (size_t i = 0; i < parameters.size(); ++i) {
      const auto [scalar, lanes] = parameters[i];
      for (unsigned lane = 0; lane < std::max(lanes, type.lanes); ++lane) {
        const uint64_t offset = call * strideOf(parameters[i]) + lane % lanes * bytesOf(scalar);
        arguments[i][lane] = valueAt(inputs[i].contents, offset, scalar);
      }
    }
    for (unsigned lane = 0; lane < type.lanes; ++lane) {
      const uint64_t offset = call * strideOf(type) + lane * bytesOf(type.scalar);
      while (loose != allowed.loose.end() && loose->offset < offset) ++loose;
      const bool isLoose = loose != allowed.loose.end() && loose->offset == offset;
      const Lane set = isLoose ? loose->allowed : Lane::exact(bitsAt(allowed.exact, offset, type.scalar));
      if (isOpaque(set)) continue;
      add({arguments, output, lane, valueAt(seen, offset, type.scalar),
           allows(set, type.scalar, bitsAt(seen, offset, type.scalar))});
    }
  }
}

void AccuracyMeter::add(const Observation& sighting) {
  const builtins::ErrorGauge& gauge = gauges_[sighting.output];
  const builtins::Deviation deviation = gauge.measure(sighting.arguments, sighting.lane, sighting.seen);
  const double rounded = roundTo(formatOf(signature_.result.scalar), deviation.exact);
  ++accuracy_.values;
  if (!std::isfinite(sighting.seen) || !std::isfinite(rounded)) {
    const bool same = sighting.seen == rounded || (std::isnan(sighting.seen) && std::isnan(rounded));
    if (!sighting.allowed) ++accuracy_.wrongNonFinite;
    if (sighting.allowed && !same) ++accuracy_.excused;
    return;
  }
  const auto isSpecial = [&](const auto& lanes) { return !std::isfinite(lanes[sighting.lane]); };
  if (!sighting.allowed && std::any_of(sighting.arguments.begin(), sighting.arguments.end(), isSpecial)) {
    ++accuracy_.wrongEdgeCases;
    return;
  }
  const double size = std::fmin(deviation.size, std::numeric_limits<float>::max());
  const bool beyond = gauge.bound && size > *gauge.bound * (sighting.allowed ? 1 + kDoubt : 1 - kDoubt);
  const bool roundedWell = sighting.seen == rounded && gauge.unit == builtins::ErrorGauge::Unit::Ulp;
  if (sighting.allowed && (beyond || (deviation.boundMayBeWaived && !roundedWell))) {
    accuracy_.excused += sighting.seen == rounded ? 0 : 1;
    return;
  }
  if (!sighting.allowed && !beyond && gauge.bound) ++accuracy_.wrongEdgeCases;
  if (size <= accuracy_.worst) return;
  accuracy_.worst = size;
  accuracy_.worstCall = describe(sighting, deviation.exact);
}

std::string AccuracyMeter::describe(const Observation& sighting, double exact) const {
  const bool lanewise = gauges_[sighting.output].lanewise;
  std::string call = accuracy_.builtin + "(";
  for (size_t i = 0; i < signature_.parameters.size(); ++i) {
    const auto [scalar, lanes] = signature_.parameters[i];
    const unsigned first = lanewise ? sighting.lane : 0, count = lanewise ? 1 : lanes;
    call += std::string(i > 0 ? ", " : "") + (count > 1 ? "(" : "");
    for (unsigned lane = first; lane < first + count; ++lane)
      call += (lane > first ? ", " : "") + describeValue(sighting.arguments[i][lane], scalar);
    call += count > 1 ? ")" : "";
  }
  const bool namesLane = !lanewise && signature_.result.lanes > 1;
  return fmt::format(
      "{}){} {} {}; the exact value is about {}", call, namesLane ? fmt::format(".s{}", sighting.lane) : "",
      sighting.output == 0 ? "is" : "stores", describeValue(sighting.seen, signature_.result.scalar),
      signature_.result.scalar == Scalar::F64 ? fmt::format("{}", exact) : fmt::format("{:.12g}", exact));
}

std::optional<Accuracy> AccuracyMeter::result() const {
  return accuracy_.values > 0 ? std::optional(accuracy_) : std::nullopt;
}

}  // namespace clv::judge
