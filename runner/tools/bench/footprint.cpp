#include "runner/tools/bench/footprint.h"

#include <algorithm>
#include <cmath>

#include "runner/judge/places.h"

namespace clv::bench {
namespace {

constexpr size_t kStartBytes = 1024, kLengthSlack = 32;
constexpr double kTolerance = 1.0 / 256;

bool areNear(const Bytes& a, const Bytes& b, Scalar type) {
  const size_t size = std::min(a.size(), b.size());
  if (std::equal(a.data(), a.data() + size, b.data())) return true;
  if (!isFloat(type)) return false;
  for (uint64_t at = 0; at + bytesOf(type) <= size; at += bytesOf(type)) {
    const double x = decode(formatOf(type), judge::bitsAt(a, at, type)),
                 y = decode(formatOf(type), judge::bitsAt(b, at, type));
    if (std::abs(x - y) > kTolerance * std::max(std::abs(x), std::abs(y))) return false;
  }
  return true;
}

}  // namespace

std::optional<Footprint> Footprint::of(const Trial& trial, const std::vector<AllowedMemory>& layouts,
                                       std::vector<Bytes> outputs) {
  if (trial.launches.size() != 1) return std::nullopt;
  Footprint footprint;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const Bytes& input = trial.memory[i].contents;
    const std::vector<ir::Field>& fields = layouts.at(i).element.fields;
    footprint.buffers_.push_back({{input.data(), input.data() + std::min(input.size(), kStartBytes)},
                                  std::move(outputs[i]),
                                  fields.size() == 1 ? fields.front().scalar : Scalar::U8});
  }
  return footprint;
}

bool Footprint::hasInputsOf(const Footprint& other) const {
  return std::equal(buffers_.begin(), buffers_.end(), other.buffers_.begin(), other.buffers_.end(),
                    [](const Buffer& a, const Buffer& b) {
                      const size_t shorter = std::min(a.output.size(), b.output.size()),
                                   longer = std::max(a.output.size(), b.output.size());
                      return a.type == b.type && areNear(a.start, b.start, Scalar::U8) &&
                             longer - shorter <= shorter / kLengthSlack;
                    });
}

bool Footprint::hasOutputsOf(const Footprint& other) const {
  return std::equal(buffers_.begin(), buffers_.end(), other.buffers_.begin(), other.buffers_.end(),
                    [](const Buffer& a, const Buffer& b) { return areNear(a.output, b.output, a.type); });
}

}  // namespace clv::bench
