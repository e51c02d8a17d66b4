#include "runner/tools/repro/recorded_data.h"

#include <algorithm>

#include "runner/tools/repro/passes.h"

namespace clv::repro {
namespace {

using Mode = Content::Mode;

bool attemptContent(Reducer& reducer, const std::string& name, Content content) {
  Case candidate = reducer.best().tested;
  candidate.launches.front().arguments.at(name).content = std::move(content);
  return reducer.attempt(std::move(candidate));
}

// Of a list, its values; of raw bytes, their digits in pairs.
size_t lengthOf(const Content& content) {
  return content.mode == Mode::Raw ? content.values.front().size() / 2 : content.values.size();
}

Content withZeros(Content content, size_t first, size_t count) {
  if (content.mode == Mode::Raw) {
    content.values.front().replace(2 * first, 2 * count, 2 * count, '0');
  } else {
    std::fill_n(content.values.begin() + first, count, "0");
  }
  return content;
}

// It is most likely a size, which shrinks with the range.
bool isScalar(const ArgumentSpec& argument) {
  return !argument.count && !argument.imageSize && argument.content &&
         argument.content->mode == Mode::Values && argument.content->values.size() == 1;
}

}  // namespace

RecordedData::RecordedData(const Evidence& original) {
  if (original.tested.program->recorded && original.launch() != nullptr)
    original_ = original.launch()->arguments;
}

const Content* RecordedData::contentOf(const Evidence& evidence, const std::string& name) const {
  const auto argument = evidence.launch()->arguments.find(name);
  if (replaced_.contains(name) || argument == evidence.launch()->arguments.end() || !argument->second.content)
    return nullptr;
  const Content& content = *argument->second.content;
  if (content.mode == Mode::Data) return &content;
  const bool isPlain =
      content.values == std::vector<std::string>{"1"} || content == withZeros(content, 0, lengthOf(content));
  return isPlain || (isScalar(original_.at(name)) && content != original_.at(name).content) ? nullptr
                                                                                            : &content;
}

void RecordedData::replace(Reducer& reducer) {
  if (original_.empty()) return;
  const std::vector<Content> madeUp{{Mode::Whole, 1, 100}, {Mode::Range, 0, 1}, {Mode::Values, 0, 0, {"0"}}};
  shrinkRanges(reducer);
  for (const auto& entry : original_) {
    const std::string& name = entry.first;
    if (contentOf(reducer.best(), name) != nullptr && !isScalar(entry.second) &&
        std::ranges::any_of(madeUp, [&](const Content& each) { return attemptContent(reducer, name, each); }))
      replaced_.insert(name);
  }
  shrinkRanges(reducer);
  reducer.spellOut();
}

void RecordedData::eraseByHalves(Reducer& reducer, const std::string& name, size_t first,
                                 size_t count) const {
  const Content* content = contentOf(reducer.best(), name);
  if (content == nullptr) return;
  Content erased = withZeros(*content, first, count);
  if (erased == *content || attemptContent(reducer, name, std::move(erased)) || count == 1) return;
  eraseByHalves(reducer, name, first, count / 2);
  eraseByHalves(reducer, name, first + count / 2, count - count / 2);
}

void RecordedData::erase(Reducer& reducer) const {
  if (original_.empty()) return;
  reducer.spellOut();
  for (const auto& [name, argument] : original_) {
    if (const Content* content = contentOf(reducer.best(), name))
      eraseByHalves(reducer, name, 0, lengthOf(*content));
  }
}

std::set<std::string> RecordedData::leftIn(const Evidence& evidence) const {
  std::set<std::string> names;
  for (const auto& [name, argument] : original_) {
    if (contentOf(evidence, name) != nullptr) names.insert(name);
  }
  return names;
}

}  // namespace clv::repro
