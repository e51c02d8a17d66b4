#include "runner/bench/ranking.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runner/judge/places.h"
#include "runner/store/digest.h"
#include "runner/store/figures.h"
#include "runner/text/text.h"

namespace clv::bench {
namespace {

// Variants may sum in different orders.
bool areNear(const launch::Bytes& a, const launch::Bytes& b, Scalar type) {
  if (!isFloat(type)) return a == b;
  constexpr double kTolerance = 1.0 / 256;
  for (uint64_t at = 0; at + bytesOf(type) <= a.size(); at += bytesOf(type)) {
    const double x = decode(formatOf(type), judge::bitsAt(a, at, type)),
                 y = decode(formatOf(type), judge::bitsAt(b, at, type));
    if (std::abs(x - y) > kTolerance * std::max(std::abs(x), std::abs(y))) return false;
  }
  return true;
}

}  // namespace

void Ranking::add(const store::Record& record, const Judged& judged) {
  const std::string& id = record.result.id;
  const size_t dot = std::min(id.find('.', id.rfind('/')), id.size());
  Variant variant{dot < id.size() ? id.substr(dot + 1) : id.substr(id.rfind('/') + 1), record.result.outcome};
  // A sequence's scratch buffers are each variant's own affair.
  if (variant.outcome.timing && judged.plan->trials.front().trial.launches.size() == 1) {
    const launch::PlannedTrial& planned = judged.plan->trials.front();
    store::Digest digest;
    for (const launch::MemoryObject& object : planned.trial.memory)
      digest.add(std::string(object.contents.begin(), object.contents.end()));
    variant.inputsHash = digest.take();
    variant.outputs = judged.outputs;
    for (const launch::AllowedMemory& allowed : planned.allowed)
      variant.types.push_back(allowed.element.fields.size() == 1 ? allowed.element.fields.front().scalar
                                                                 : Scalar::U8);
  }
  bySubject_[{record.result.device, id.substr(0, dot)}].push_back(std::move(variant));
}

bool Ranking::agree(const Variant& a, const Variant& b) {
  for (size_t i = 0; i < a.outputs.size(); ++i) {
    if (!areNear(a.outputs[i], b.outputs[i], a.types[i])) return false;
  }
  return true;
}

bool Ranking::isOutvoted(const Variant& variant, const Variants& all) {
  int votes = 0;
  for (const Variant& other : all) {
    if (!variant.inputsHash.empty() && other.inputsHash == variant.inputsHash)
      votes += agree(variant, other) ? 1 : -1;
  }
  return votes < 0;
}

std::string Ranking::linesOf(Variants variants) {
  const auto rate = [](const Variant& variant) {
    return variant.outcome.timing ? variant.outcome.timing->rate() : 0;
  };
  std::stable_sort(variants.begin(), variants.end(),
                   [&](const Variant& a, const Variant& b) { return rate(a) > rate(b); });
  size_t width = 0, rank = 0;
  for (const Variant& variant : variants) width = std::max(width, variant.name.size());
  std::string lines;
  for (const Variant& variant : variants) {
    const judge::Outcome& outcome = variant.outcome;
    if (!outcome.timing) {
      lines += fmt::format("  dropped  {:{}}  {}: {}\n", variant.name, width, nameOf(outcome.verdict),
                           text::printableLine(outcome.reason));
      continue;
    }
    const judge::Timing &timing = *outcome.timing, &best = *variants.front().outcome.timing;
    const double slower = best.rate() / timing.rate();
    lines += fmt::format("  {:7}  {:{}}  {:>22} {:6} {:5.2f}x", ++rank, variant.name, width,
                         store::figureText("kernel/", timing, store::UnitName::Write),
                         store::spreadText(timing), slower);
    if (rank > 1 && slower - 1 <= timing.spread + best.spread) lines += "  within the noise of the first";
    if (outcome.verdict != judge::Verdict::Pass) lines += "  unchecked";
    if (isOutvoted(variant, variants))
      lines += "  WARNING: other results than most variants, from the same inputs";
    lines += '\n';
  }
  return lines;
}

std::string Ranking::table(const std::vector<device::Device>& devices) const {
  std::string table;
  for (const auto& [key, variants] : bySubject_)
    table += fmt::format("\n{} on {}\n{}", key.second, text::printableLine(devices[key.first].name),
                         linesOf(variants));
  return table;
}

}  // namespace clv::bench
