#include "runner/store/pairing.h"

#include <algorithm>
#include <tuple>

namespace clv::store {
namespace {

// Greater for a likelier pair; nothing for none.
auto likenessOf(const Device& a, const Device& b) {
  const auto same = [](const std::string& x, const std::string& y) { return !x.empty() && x == y; };
  const DeviceDescription &first = a.description, &second = b.description;
  const bool name = a.name == b.name, hardware = same(first.name, second.name);
  const bool family = same(a.family(), b.family()) && (hardware || first.type == second.type);
  const std::tuple likeness{family && name, family, name, hardware, a.driver == b.driver};
  const bool related = name || family || (hardware && same(first.vendor, second.vendor));
  return related ? std::optional(likeness) : std::nullopt;
}

}  // namespace

std::vector<std::optional<size_t>> pairDevices(const std::vector<Device>& earlier,
                                               const std::vector<Device>& later) {
  if (earlier.size() == 1 && later.size() == 1) return {0};
  std::vector<std::pair<size_t, size_t>> candidates;
  for (size_t i = 0; i < earlier.size(); ++i) {
    for (size_t j = 0; j < later.size(); ++j) {
      if (likenessOf(earlier[i], later[j])) candidates.emplace_back(i, j);
    }
  }
  std::stable_sort(candidates.begin(), candidates.end(), [&](const auto& a, const auto& b) {
    return likenessOf(earlier[a.first], later[a.second]) > likenessOf(earlier[b.first], later[b.second]);
  });
  std::vector<std::optional<size_t>> partners(earlier.size());
  for (const auto& [i, j] : candidates) {
    if (!partners[i] && std::find(partners.begin(), partners.end(), j) == partners.end()) partners[i] = j;
  }
  return partners;
}

}  // namespace clv::store
