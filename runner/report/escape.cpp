#include "runner/report/escape.h"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <utility>

#include "runner/base/text.h"

namespace clv::report {
namespace {

using Replacements = std::initializer_list<std::pair<std::string_view, std::string_view>>;

std::string replaced(std::string_view text, Replacements replacements) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const auto* match = std::find_if(replacements.begin(), replacements.end(), [&](const auto& each) {
      return text[0] == each.first[0] && text.starts_with(each.first);
    });
    if (match == replacements.end()) {
      result += text[0];
      text.remove_prefix(1);
    } else {
      result += match->second;
      text.remove_prefix(match->first.size());
    }
  }
  return result;
}

bool isAlphanumeric(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

}  // namespace

std::string shownLines(std::string_view text) {
  if (text.find('\r') == std::string_view::npos) return text::printableLines(text);
  return text::printableLines(replaced(text, {{"\r\n", "\n"}}));
}

std::string scriptText(std::string_view json) { return replaced(json, {{"<", "\\u003c"}}); }

std::string xmlText(std::string_view text) {
  // U+FFFE and U+FFFF are good UTF-8, but no characters of XML.
  return replaced(shownLines(text), {{"&", "&amp;"},
                                     {"<", "&lt;"},
                                     {">", "&gt;"},
                                     {"\"", "&quot;"},
                                     {"\xef\xbf\xbe", "\\xef\\xbf\\xbe"},
                                     {"\xef\xbf\xbf", "\\xef\\xbf\\xbf"}});
}

std::string markdownText(std::string_view text) {
  const std::string line =
      replaced(text::printableLine(text), {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}});
  std::string result;
  for (size_t i = 0; i < line.size(); ++i) {
    const bool inWord = i > 0 && isAlphanumeric(line[i - 1]) && isAlphanumeric(line[i + 1]);
    const bool marksUp = std::string_view("\\`*[]|~$#@").find(line[i]) != std::string_view::npos;
    if (marksUp || (line[i] == '_' && !inWord) || line.compare(i, 3, "://") == 0) result += '\\';
    result += line[i];
  }
  return result;
}

std::string shellWord(std::string_view text) {
  const auto isPlain = [](char c) {
    return isAlphanumeric(c) || std::string_view("_@%+=:,./-").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::all_of(text.begin(), text.end(), isPlain)) return std::string(text);
  if (text::printableLine(text) == text) return "'" + replaced(text, {{"'", "'\\''"}}) + "'";
  return "$'" + text::printableLine(replaced(text, {{"\\", "\\\\"}, {"'", "\\'"}})) + "'";
}

}  // namespace clv::report
