// Keeps an application's data out of a reproducer, which is meant to be published.
#include <algorithm>

#include "runner/tools/repro/contents.h"
#include "runner/tools/repro/passes.h"

namespace clv::repro {
namespace {

using Mode = Content::Mode;

bool attemptContent(Reducer& reducer, const std::string& name, Content content) {
  Case candidate = reducer.best().tested;
  candidate.launches.front().arguments.at(name).content = std::move(content);
  return reducer.attempt(std::move(candidate));
}

const Content* contentOf(const Reducer& reducer, const std::string& name) {
  const auto argument = reducer.best().launch()->arguments.find(name);
  const bool has = argument != reducer.best().launch()->arguments.end() && argument->second.content;
  return has ? &*argument->second.content : nullptr;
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

void eraseByHalves(Reducer& reducer, const std::string& name, size_t first, size_t count) {
  Content erased = withZeros(*contentOf(reducer, name), first, count);
  if (erased == *contentOf(reducer, name) || attemptContent(reducer, name, std::move(erased)) || count == 1)
    return;
  eraseByHalves(reducer, name, first, count / 2);
  eraseByHalves(reducer, name, first + count / 2, count - count / 2);
}

bool saysNothing(const Content* content) {
  return content == nullptr || content->values == std::vector<std::string>{"1"} ||
         *content == withZeros(*content, 0, lengthOf(*content));
}

}  // namespace

std::set<std::string> argumentsWithRecordedData(const Evidence& evidence) {
  std::set<std::string> names;
  if (evidence.launch() == nullptr) return names;
  for (const auto& [name, argument] : evidence.launch()->arguments) {
    if (argument.content && argument.content->mode == Mode::Data) names.insert(name);
  }
  return names;
}

void replaceRecordedData(Reducer& reducer, std::set<std::string>& kept) {
  const auto replace = [&](const std::string& name) {
    const std::vector<Content> madeUp{
        {Mode::Whole, 1, 100}, {Mode::Range, 0, 1}, {Mode::Values, 0, 0, {"0"}}};
    return std::ranges::any_of(madeUp,
                               [&](const Content& each) { return attemptContent(reducer, name, each); });
  };
  shrinkRanges(reducer);
  std::erase_if(kept, replace);
  shrinkRanges(reducer);
  reducer.spellOut();
}

void eraseUnneededData(Reducer& reducer, std::set<std::string>& kept) {
  for (const std::string& name : kept) {
    if (const Content* content = contentOf(reducer, name))
      eraseByHalves(reducer, name, 0, lengthOf(*content));
  }
  std::erase_if(kept, [&](const std::string& name) { return saysNothing(contentOf(reducer, name)); });
}

}  // namespace clv::repro
