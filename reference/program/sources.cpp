#include "reference/program/sources.h"

#include <algorithm>

namespace clv {

bool isNextSourceDirective(std::string_view line) {
  constexpr std::string_view kBlanks = " \t\r\n";
  line.remove_prefix(std::min(line.find_first_not_of(kBlanks), line.size()));
  return line.substr(0, line.find_last_not_of(kBlanks) + 1) == kNextSourceDirective;
}

std::vector<std::string> sourcesIn(std::string_view text) {
  std::vector<std::string> sources(1);
  for (size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    if (isNextSourceDirective(line)) {
      sources.emplace_back(number, '\n');
    } else {
      sources.back() += line;
    }
  }
  return sources;
}

}  // namespace clv
