#include "runner/tools/bench/ranking.h"

#include <fmt/core.h>

#include <algorithm>

#include "runner/base/text.h"
#include "runner/model/wording.h"
#include "runner/store/figures.h"

namespace clv::bench {
namespace {

// About what an empty launch takes, several times over.
constexpr double kShortRunSeconds = 30e-6;

}  // namespace

void Ranking::add(const Record& record, std::optional<Footprint> footprint) {
  const std::string& id = record.result.id;
  const size_t slash = id.rfind('/'), dot = std::min(id.find('.', slash), id.size());
  Comparison& subject = subjects_[{record.result.device, id.substr(0, dot)}];
  Variant variant{id.substr((dot < id.size() ? dot : slash) + 1), record.result.outcome};
  if (footprint && variant.outcome.timing) variant.cluster = subject.join(std::move(*footprint));
  subject.variants.push_back(std::move(variant));
}

size_t Ranking::Comparison::join(Footprint footprint) {
  auto cluster = std::find_if(clusters.begin(), clusters.end(), [&](const Cluster& each) {
    return each.footprint.hasInputsOf(footprint) && each.footprint.hasOutputsOf(footprint);
  });
  if (cluster == clusters.end()) cluster = clusters.insert(cluster, {std::move(footprint)});
  ++cluster->members;
  return cluster - clusters.begin();
}

std::pair<size_t, size_t> Ranking::Comparison::votesOn(const Variant& variant) const {
  if (!variant.cluster) return {1, 0};
  const Cluster& own = clusters[*variant.cluster];
  size_t against = 0;
  for (const Cluster& other : clusters) {
    if (&other != &own && other.footprint.hasInputsOf(own.footprint)) against += other.members;
  }
  return {own.members, against};
}

std::string Ranking::Comparison::whyDropped(const Variant& variant) const {
  const Outcome& outcome = variant.outcome;
  if (!outcome.timing) return text::printableLine(verdictAndReasonOf(outcome));
  for (const Variant& other : variants) {
    if (!variant.cluster || !other.cluster || variant.cluster == other.cluster) continue;
    const auto [agreeing, against] = votesOn(other);
    if (agreeing > against &&
        clusters[*other.cluster].footprint.hasInputsOf(clusters[*variant.cluster].footprint))
      return fmt::format("other results than {} and most variants leave, from the same inputs", other.name);
  }
  return "";
}

std::string Ranking::Comparison::remarksOn(const Variant& variant, const Variant& fastest) const {
  const Timing &timing = *variant.outcome.timing, &best = *fastest.outcome.timing;
  const auto [agreeing, against] = votesOn(variant);
  std::vector<std::string> remarks;
  if (&variant != &fastest && best.rate() / timing.rate() - 1 <= timing.spread + best.spread)
    remarks.emplace_back("within the noise of the first");
  if (variant.outcome.verdict != Verdict::Pass) remarks.emplace_back("unchecked");
  if (against >= agreeing) remarks.emplace_back("OTHER RESULTS than some variants");
  if (agreeing + against == 1 && variants.size() > 1)
    remarks.emplace_back("results compared with no other's");
  if (!timing.launch.empty()) remarks.push_back(text::printableLine(timing.launch));
  return remarks.empty() ? "" : "  " + text::join(remarks, "; ");
}

std::string Ranking::Comparison::lines() const {
  size_t width = 0;
  for (const Variant& variant : variants) width = std::max(width, variant.name.size());
  std::vector<const Variant*> ranked;
  std::string dropped, text;
  for (const Variant& variant : variants) {
    const std::string why = whyDropped(variant);
    if (why.empty()) ranked.push_back(&variant);
    if (!why.empty()) dropped += fmt::format("  dropped  {:{}}  {}\n", variant.name, width, why);
  }
  const auto rate = [](const Variant* variant) { return variant->outcome.timing->rate(); };
  std::stable_sort(ranked.begin(), ranked.end(),
                   [&](const Variant* a, const Variant* b) { return rate(a) > rate(b); });
  for (size_t i = 0; i < ranked.size(); ++i) {
    const Timing& timing = *ranked[i]->outcome.timing;
    text +=
        fmt::format("  {:7}  {:{}}  {:>22} {:6} {:5.2f}x{}\n", i + 1, ranked[i]->name, width,
                    store::figureText("kernel/", timing, store::UnitName::Write), store::spreadText(timing),
                    rate(ranked.front()) / timing.rate(), remarksOn(*ranked[i], *ranked.front()));
  }
  text += dropped;
  if (!ranked.empty() && ranked.front()->outcome.timing->seconds < kShortRunSeconds)
    text +=
        "  Such short runs are mostly launch overhead. Fix larger sizes with directives, or with %large.\n";
  return text;
}

std::string Ranking::table(const std::vector<Device>& devices) const {
  std::string table;
  for (const auto& [key, subject] : subjects_)
    table += fmt::format("\n{} on {}\n{}", key.second, text::printableLine(devices[key.first].name),
                         subject.lines());
  return table;
}

}  // namespace clv::bench
