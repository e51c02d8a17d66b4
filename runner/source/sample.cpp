#include "runner/source/sample.h"

#include <algorithm>
#include <map>

#include "runner/base/digest.h"

namespace clv::source {
namespace {

// Once the sample is full, reading stops at any of these.
constexpr uint64_t kPoolSources = 20'000, kPoolBytes = 128 << 20;
constexpr uint64_t kMostDatasets = 20;

}  // namespace

std::deque<Source> drawSample(Sources& sources, const InputRequest& request) {
  uint64_t rowsPerDataset = 0;
  std::map<uint64_t, Source> kept;         // by position
  std::map<std::string, uint64_t> byRank;  // the positions of those that may yet be displaced
  uint64_t position = 0, bytes = 0;
  while (std::optional<Source> source = sources.next()) {
    const Case& input = source->input;
    bytes += input.program ? input.program->source.size() : 0;
    // Only now has any archive that holds the datasets been unpacked.
    if (rowsPerDataset == 0 && sources.rowsReadFromDataset() > 0)
      rowsPerDataset = kPoolSources / std::min<uint64_t>(sources.datasetsLeft() + 1, kMostDatasets);
    if (!isUnreadable(input)) byRank.emplace(hashOf(std::to_string(request.seed) + " " + input.id), position);
    kept.emplace(position++, std::move(*source));
    if (byRank.size() > request.sampleSize) kept.erase(byRank.extract(std::prev(byRank.end())).mapped());
    if (byRank.size() < request.sampleSize) continue;
    if (position >= kPoolSources || bytes >= kPoolBytes) break;
    if (sources.rowsReadFromDataset() >= rowsPerDataset) sources.leaveDataset();
  }
  std::deque<Source> sample;
  for (auto& [place, source] : kept) sample.push_back(std::move(source));
  return sample;
}

}  // namespace clv::source
