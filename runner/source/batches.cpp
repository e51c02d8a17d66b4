#include "runner/source/batches.h"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace clv::source {
namespace {

std::vector<size_t> devicesOf(const Case& each) {
  return each.earlier ? each.earlier->devices : std::vector<size_t>{};
}

bool hasKernel(const Batch& batch, const std::string& kernel) {
  return std::any_of(batch.begin(), batch.end(), [&](const Case& each) { return each.kernel == kernel; });
}

// A replay has the kernels of a file one by one.
bool continues(const Batch& batch, const Case& next) {
  const Case& first = batch.front();
  return first.program && next.program == first.program && next.file == first.file &&
         devicesOf(next) == devicesOf(first) && !hasKernel(batch, next.kernel);
}

}  // namespace

std::optional<Batch> Batches::next() {
  if (ready_.empty() && peek() != nullptr && peek()->isGenerated()) batchGeneratedCases();
  if (!ready_.empty()) {
    Batch batch = std::move(ready_.front());
    ready_.pop_front();
    return batch;
  }
  if (peek() == nullptr) return std::nullopt;
  Batch batch;
  batch.push_back(take());
  while (!batch.front().open && peek() != nullptr && continues(batch, *peek())) batch.push_back(take());
  return batch;
}

const Case* Batches::peek() {
  while (!ahead_ && (ahead_ = cases_.next())) {
    anyShardHasWork_ = true;
    if (shard_.count > 1 && !shard_.has(casesOf(*ahead_, {}).front().id)) ahead_.reset();
  }
  // A shard may be empty, so a mistyped filter would otherwise pass in each of them.
  if (shard_.count > 1 && !anyShardHasWork_)
    throw std::runtime_error("no case was selected, in any shard; check PATH and --filter");
  return ahead_ ? &*ahead_ : nullptr;
}

Case Batches::take() { return *std::exchange(ahead_, std::nullopt); }

void Batches::batchGeneratedCases() {
  using Words = std::vector<std::string>;
  std::map<std::tuple<std::string, Words, Words, Route, bool, std::vector<size_t>>, size_t> filling;
  const std::string file = peek()->file;
  while (peek() != nullptr && peek()->isGenerated() && peek()->file == file) {
    Case each = take();
    const std::string section = each.id.substr(0, each.id.find('/'));
    const Program& program = *each.program;
    const auto [place, isNew] =
        filling.try_emplace({section, program.features, program.options, program.route,
                             program.optimisesModule, devicesOf(each)});
    if (isNew || ready_[place->second].size() == mostGenerated_ ||
        hasKernel(ready_[place->second], each.kernel)) {
      place->second = ready_.size();
      ready_.emplace_back();
    }
    ready_[place->second].push_back(std::move(each));
  }
}

}  // namespace clv::source
