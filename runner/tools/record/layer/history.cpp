#include "runner/tools/record/layer/history.h"

#include <algorithm>
#include <bit>
#include <map>

#include "runner/base/digest.h"
#include "runner/tools/record/layer/run.h"

namespace clv::record {
namespace {

using store::recording::StoredLaunch;

bool areSameLaunch(const StoredLaunch& one, const StoredLaunch& other) {
  return formatLaunch(StoredLaunch{one.recorded}) == formatLaunch(StoredLaunch{other.recorded});
}

// Half of the limit is held back for the first launches of kernels that are yet to come.
bool hasRoom(const RunWriter& writer, const StoredLaunch& launch, bool isExtra) {
  std::map<std::string, uint64_t> sizes;
  for (const RecordedMemory& memory : launch.recorded.memory)
    if (!writer.hasData(memory.file)) sizes[memory.file] = memory.size;
  uint64_t bytes = run().usedBytes;
  for (const auto& [hash, size] : sizes) bytes += size;
  return sizes.empty() || bytes <= run().settings.mostBytes / (isExtra ? 2 : 1);
}

}  // namespace

void History::learn(const std::vector<StoredLaunch>& launches) {
  kept_.clear();
  for (const StoredLaunch& launch : launches)
    if (!launch.isRequested) kept_.push_back(traitsOf(launch.recorded, launch.isBlank));
}

void History::count() {
  const std::lock_guard lock(mutex_);
  if (launches_++ > 0) return;
  RunWriter writer;
  writer.addKernel(id_, kernel_);
  learn(writer.launches(id_, kernel_));
}

bool History::wants(const Traits& traits) {
  constexpr uint64_t kPatience = 8, kPatienceWithNewShapes = 32;
  const std::lock_guard lock(mutex_);
  const std::optional<size_t> place = placeAmong(kept_, traits, run().settings.launchesPerKernel);
  if (!place) return false;
  // Only reading shows that the data is the same again, or still blank. So look ever more seldom.
  const bool isNewShape = std::ranges::none_of(kept_, [&](const Traits& kept) {
    return kept.aliasing == traits.aliasing && kept.sizes == traits.sizes;
  });
  if (fruitlessReads_ >= (isNewShape ? kPatienceWithNewShapes : kPatience) && !std::has_single_bit(launches_))
    return false;
  ++fruitlessReads_;
  return true;
}

History::Offer History::offer(StoredLaunch launch, const std::vector<std::string>& contents) {
  for (size_t i = 0; i < contents.size(); ++i) launch.recorded.memory[i].file = hashOf(contents[i]);
  launch.isBlank = !contents.empty() && std::ranges::all_of(contents, [](const std::string& bytes) {
    return bytes.find_first_not_of('\0') == std::string::npos;
  });

  const std::lock_guard lock(mutex_);
  RunWriter writer;
  const std::vector<StoredLaunch> others = writer.launches(id_, kernel_);
  learn(others);
  const auto same =
      std::ranges::find_if(others, [&](const auto& other) { return areSameLaunch(other, launch); });
  if (same != others.end() && (!launch.isRequested || same->isRequested)) return {.isKept = true};
  if (!launch.isRequested &&
      !placeAmong(kept_, traitsOf(launch.recorded, launch.isBlank), run().settings.launchesPerKernel))
    return {};
  const bool isExtra = !launch.isRequested && !std::ranges::all_of(kept_, &Traits::isBlank);
  if (!hasRoom(writer, launch, isExtra)) return {.omission = Omission::RecordingFull};
  for (size_t i = 0; i < contents.size(); ++i) writer.addData(launch.recorded.memory[i].file, contents[i]);
  Offer result{.isKept = true, .added = writer.addLaunch(id_, launch)};
  if (same != others.end()) writer.removeLaunch(id_, kernel_, same->fileName);
  return result;
}

void History::settle(const Offer& offer, bool wasAccepted) {
  if (offer.added.empty()) return;
  const std::lock_guard lock(mutex_);
  RunWriter writer;
  if (!wasAccepted) writer.removeLaunch(id_, kernel_, offer.added);
  if (wasAccepted && fruitlessReads_ > 0) --fruitlessReads_;
  std::vector<StoredLaunch> launches = writer.launches(id_, kernel_);
  std::erase_if(launches, [](const StoredLaunch& launch) { return launch.isRequested; });
  for (learn(launches); kept_.size() > run().settings.launchesPerKernel; learn(launches)) {
    const size_t latest = kept_.size() - 1;
    const size_t least = placeAmong({kept_.begin(), kept_.end() - 1}, kept_.back(), latest).value_or(latest);
    writer.removeLaunch(id_, kernel_, launches[least].fileName);
    launches.erase(launches.begin() + least);
  }
}

void History::omit(Omission omission) {
  const std::lock_guard lock(mutex_);
  if (omissions_.insert(omission).second) RunWriter().addOmission(id_, kernel_, describe(omission));
}

}  // namespace clv::record
