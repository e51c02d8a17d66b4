#include "runner/judge/messages.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>
#include <vector>

#include "runner/base/text.h"

namespace clv::judge {
namespace {

constexpr size_t kPatternLimit = 160, kLongestWord = 48;
constexpr std::string_view kGap = "…";
constexpr size_t kNone = std::string_view::npos;

bool isDigit(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; }
bool inWord(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

size_t lengthWhile(std::string_view text, bool (*test)(char)) {
  return std::find_if_not(text.begin(), text.end(), test) - text.begin();
}

// The length of a location that starts `text`, such as ` at line 3`, `line 3: ` or `<source>:3:7: `, or 0.
size_t locationLength(std::string_view text) {
  for (const std::string_view start : {" at line ", "line ", "<source>:"}) {
    if (!text.starts_with(start) || lengthWhile(text.substr(start.size()), isDigit) == 0) continue;
    const size_t end = std::min(text.find_first_not_of("0123456789:", start.size()), text.size());
    if (start[0] == ' ') return text[end - 1] == ':' ? end - 1 : end;
    return std::min(text.find_first_not_of(' ', end), text.size());
  }
  const size_t end = text.starts_with("<Spelling=") ? text.find(">: ") : kNone;
  return end == kNone ? 0 : end + 3;
}

// The length of a quotation or a path that starts `text`, or 0.
size_t particularLength(std::string_view text) {
  if (text[0] == '\'' || text[0] == '"' || text[0] == '`') {
    const size_t end = text.find_first_of(text[0] == '`' ? "`'" : text.substr(0, 1), 1);
    return end == kNone ? 0 : end + 1;
  }
  const size_t end = std::min(text.find_first_of(" ,;)]"), text.size());
  const bool rooted = text.starts_with('/') || text.starts_with("./") || text.starts_with("../");
  return rooted && end > 2 ? end : 0;
}

std::set<std::string> wordsOf(std::string_view message) {
  std::string spaced(message);
  std::replace_if(
      spaced.begin(), spaced.end(), [](char c) { return !inWord(c); }, ' ');
  std::set<std::string> words;
  for (std::string& word : text::split(spaced, " ")) {
    if (!isDigit(word[0])) words.insert(std::move(word));
  }
  return words;
}

}  // namespace

std::string patternOf(std::string_view message) {
  std::string pattern;
  std::string_view rest = text::trimmed(message);
  while (!rest.empty() && pattern.size() < kPatternLimit) {
    const bool afterWord = !pattern.empty() && inWord(pattern.back());
    const std::string_view word = rest.substr(0, lengthWhile(rest, inWord));
    size_t length = std::max<size_t>(word.size(), 1);
    if (const size_t location = locationLength(rest)) {
      length = location;
    } else if (const size_t particular = afterWord ? 0 : particularLength(rest)) {
      length = particular;
      pattern += kGap;
    } else if (isDigit(rest[0])) {
      length = lengthWhile(rest, [](char c) { return inWord(c) || c == '.'; });
      pattern += 'N';
    } else if (word.starts_with("_Z") || word.size() > kLongestWord) {
      pattern += kGap;
    } else if (rest[0] != ' ' || !pattern.ends_with(' ')) {
      pattern += rest.substr(0, length);
    }
    rest.remove_prefix(length);
  }
  // Lists of names differ only in their length.
  for (const std::string_view repeat : {"…, …", "… …"}) {
    for (size_t at = pattern.find(repeat); at != kNone; at = pattern.find(repeat))
      pattern.replace(at, repeat.size(), kGap);
  }
  return text::printableLine(text::trimmed(pattern)) + std::string(rest.empty() ? "" : kGap);
}

std::string complaintIn(std::string_view log) {
  const std::vector<std::string> lines = text::split(log, "\r\n");
  // The most telling first. From an assertion, the condition is what tells.
  for (const std::string_view sign :
       {"assertion", "panicked", "undefined symbol", "undefined external", "not found", "cannot find",
        "unresolved", "llvm error", "error:", "fatal", "malloc", "free()", "corrupt", "error", "failed"}) {
    for (const std::string& line : lines) {
      const std::string lower = text::lowerCase(line);
      const size_t at = lower.find(sign);
      if (at == kNone || lower.find("warning") < at || lower.starts_with("note:")) continue;
      if (sign == "assertion") return text::printableLine(text::abridged(line.substr(at), kPatternLimit));
      return patternOf(sign == "undefined symbol" || sign == "error:" ? line.substr(at) : line);
    }
  }
  return "";
}

std::string allComplaintsIn(std::string_view log) {
  std::string complaints;
  for (const std::string& line : text::split(log, "\r\n")) {
    const std::string lower = text::lowerCase(line);
    if (lower.find("warning") != kNone) continue;
    for (const char* sign :
         {"assert", "error:", "fatal", "undefined", "unsupported", "not found", "cannot"}) {
      if (lower.find(sign) != kNone) complaints += line + "\n";
    }
  }
  return complaints;
}

bool saysNothingNew(std::string_view original, std::string_view later) {
  const std::set<std::string> known = wordsOf(original), words = wordsOf(later);
  return std::includes(known.begin(), known.end(), words.begin(), words.end());
}

}  // namespace clv::judge
