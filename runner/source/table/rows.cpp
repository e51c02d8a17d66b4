#include "runner/source/table/rows.h"

#include <algorithm>

#include "runner/base/text.h"
#include "runner/source/files/limits.h"

namespace clv::source {
namespace {

std::string loosened(std::string_view heading) {
  if (heading.starts_with(kByteOrderMark)) heading.remove_prefix(kByteOrderMark.size());
  std::string name = text::lowerCase(text::trimmed(heading));
  std::replace_if(
      name.begin(), name.end(), [](char c) { return c == ' ' || c == '-'; }, '_');
  return name;
}

}  // namespace

Column::Column(std::string name) : name_(std::move(name)), looseName_(loosened(name_)) {}

Column::Match Column::match(std::string_view heading) const {
  constexpr size_t kMostPadding = 256;
  if (heading == name_) return Match::Exact;
  return heading.size() <= name_.size() + kMostPadding && loosened(heading) == looseName_ ? Match::Loose
                                                                                          : Match::None;
}

bool Column::isMentionedIn(std::string_view text) const {
  return loosened(text).find(looseName_) != std::string::npos;
}

std::optional<size_t> Column::findIn(const std::vector<std::string>& headings) const {
  for (const Match wanted : {Match::Exact, Match::Loose}) {
    const auto fits = [&](const std::string& heading) { return match(heading) == wanted; };
    if (std::count_if(headings.begin(), headings.end(), fits) > 1)
      throw ReadError("the file has more than one column " + name_ + "; rename the others");
    const auto found = std::find_if(headings.begin(), headings.end(), fits);
    if (found != headings.end()) return found - headings.begin();
  }
  return std::nullopt;
}

void Column::throwMissing(const std::string& instead) const {
  constexpr size_t kBytesShown = 300;
  throw NotADataset("the file has no column " + name_ + " (" +
                    text::printableLine(instead.substr(0, kBytesShown)) +
                    (instead.size() > kBytesShown ? "..." : "") + "); --column names another");
}

void Column::throwMissingFrom(const std::vector<std::string>& headings) const {
  throwMissing(headings.empty() ? "it names no columns" : "it has " + text::join(headings, ", "));
}

Row badRow(std::string reason, std::string_view text) {
  constexpr size_t kBytesKept = 1024;
  return {.text = std::string(text.substr(0, kBytesKept)),
          .problem = InputProblem{InputProblem::kNotAProgram, std::move(reason)}};
}

Row oversizedRow(const std::string& what, uint64_t limit) {
  return {.problem = InputProblem{InputProblem::kOverLimit,
                                  "has " + what + " over the limit of " + mebibytes(limit)}};
}

}  // namespace clv::source
