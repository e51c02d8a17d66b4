#include "runner/source/unit.h"

#include <fnmatch.h>

#include <algorithm>
#include <string_view>

namespace clv::source {

std::string caseId(const WorkUnit& unit, const std::string& kernel) {
  std::string id = unit.id;
  if (!kernel.empty()) id += escapeId("/" + kernel);
  if (!unit.variant.empty()) id += escapeId("." + unit.variant);
  return id;
}

std::string escapeId(const std::string& text) {
  constexpr std::string_view kReserved = ",\"'#%\\*?[]", kDigits = "0123456789ABCDEF";
  std::string id;
  for (char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    // A spreadsheet would take an id that starts so for a formula.
    const bool startsFormula = id.empty() && (c == '=' || c == '+' || c == '-' || c == '@');
    if (byte > ' ' && byte < 0x7F && kReserved.find(c) == std::string_view::npos && !startsFormula) {
      id += c;
    } else {
      id += {'%', kDigits[byte >> 4], kDigits[byte & 15]};
    }
  }
  return id;
}

bool Selection::matches(const std::string& id) const {
  return filters.empty() || std::any_of(filters.begin(), filters.end(), [&](const std::string& glob) {
           return fnmatch(glob.c_str(), id.c_str(), 0) == 0;
         });
}

bool Selection::mayMatchUnder(const std::string& prefix) const {
  return filters.empty() || std::any_of(filters.begin(), filters.end(), [&](const std::string& glob) {
           const std::string literal = glob.substr(0, glob.find_first_of("*?[\\"));
           return literal.starts_with(prefix) || prefix.starts_with(literal);
         });
}

}  // namespace clv::source
