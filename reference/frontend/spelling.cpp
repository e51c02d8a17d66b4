#include "reference/frontend/spelling.h"

#include <algorithm>
#include <map>

namespace clv::frontend {

size_t Spelling::firstTokenFrom(uint32_t offset) const {
  return std::partition_point(tokens_.begin(), tokens_.end(),
                              [&](const SpelledToken& token) { return token.span.begin < offset; }) -
         tokens_.begin();
}

std::string_view Spelling::wordAt(size_t token) const {
  return token < tokens_.size() ? textOf(tokens_[token].span) : "";
}

Span Spelling::withSemicolon(Span span) const {
  const size_t next = firstTokenFrom(span.end);
  if (!span.empty() && source_[span.end - 1] != ';' && wordAt(next) == ";") span.end = tokens_[next].span.end;
  return span;
}

uint32_t Spelling::endOfDeclaration(uint32_t offset) const {
  for (size_t token = firstTokenFrom(offset); token < tokens_.size(); ++token) {
    if (wordAt(token) == ";") return tokens_[token].span.end;
  }
  return offset;
}

// Clang's own range may leave out the attributes before a declaration.
size_t Spelling::firstTokenOf(const std::vector<TopLevelItem>& items, size_t item) const {
  size_t token = firstTokenFrom(item == 0 ? 0 : items[item - 1].end);
  while (token + 1 < tokens_.size() && tokens_[token].inDirective) ++token;
  return std::min(token, tokens_.size() - 1);
}

// Going by names also finds the uses in types, attributes and macros.
std::vector<Cut> Spelling::cutUnreachable(const std::vector<TopLevelItem>& items,
                                          const std::string& kernel) const {
  std::map<std::string_view, std::vector<size_t>> unreached;
  for (size_t item = 0; item < items.size(); ++item) {
    for (const std::string& name : items[item].names) unreached[name].push_back(item);
  }
  std::vector<std::string_view> wanted{kernel};
  for (const SpelledToken& token : tokens_) {
    if (token.inDirective) wanted.push_back(textOf(token.span));
  }
  std::vector<bool> reached(items.size());
  while (!wanted.empty()) {
    const auto declared = unreached.extract(wanted.back());
    wanted.pop_back();
    if (!declared) continue;
    for (const size_t item : declared.mapped()) {
      reached[item] = true;
      const size_t end = firstTokenFrom(items[item].end);
      for (size_t token = firstTokenOf(items, item); token < end; ++token) wanted.push_back(wordAt(token));
    }
  }
  std::vector<Cut> cuts;
  for (size_t item = 0; item < items.size(); ++item) {
    const Span span{tokens_[firstTokenOf(items, item)].span.begin, items[item].end};
    if (!reached[item] && !span.empty()) cuts.push_back({{{span, ""}}});
  }
  return cuts;
}

// Only those of the form `typedef WORDS NAME;`.
std::vector<Cut> Spelling::inlineTypedefs(const std::vector<TopLevelItem>& items) const {
  std::vector<Cut> cuts;
  for (size_t item = 0; item < items.size(); ++item) {
    const size_t first = firstTokenOf(items, item), end = firstTokenFrom(items[item].end);
    if (!items[item].isTypedef || wordAt(first) != "typedef" || end < first + 4) continue;
    const std::string type(textOf({tokens_[first + 1].span.begin, tokens_[end - 3].span.end}));
    if (type.find_first_of("{[(,") != std::string::npos) continue;
    Cut& cut = cuts.emplace_back();
    cut.edits.push_back({{tokens_[first].span.begin, items[item].end}, ""});
    for (size_t token = end; token < tokens_.size(); ++token) {
      if (wordAt(token) == wordAt(end - 2) && wordAt(token - 1) != "struct")
        cut.edits.push_back({tokens_[token].span, type});
    }
  }
  return cuts;
}

size_t Spelling::lastTokenOfDirective(size_t token) const {
  while (token + 1 < tokens_.size() && !tokens_[token + 1].startsLine) ++token;
  return token;
}

size_t Spelling::closingParenthesis(size_t token) const {
  for (int depth = 0; token + 1 < tokens_.size(); ++token) {
    if (wordAt(token) == "(") ++depth;
    if (wordAt(token) == ")" && --depth == 0) break;
  }
  return token;
}

std::vector<Cut> Spelling::cutDecorations() const {
  static const std::set<std::string_view> kQualifiers{"const",  "restrict", "__restrict", "volatile",
                                                      "static", "inline",   "private",    "__private"};
  std::vector<Cut> cuts;
  for (size_t token = 0; token < tokens_.size(); ++token) {
    const uint32_t begin = tokens_[token].span.begin;
    if (tokens_[token].inDirective) {
      token = lastTokenOfDirective(token);
    } else if (wordAt(token) == "__attribute__" || wordAt(token) == "_Pragma") {
      token = closingParenthesis(token);
    } else if (!kQualifiers.contains(wordAt(token))) {
      continue;
    }
    cuts.push_back({{{{begin, tokens_[token].span.end}, ""}}});
  }
  return cuts;
}

}  // namespace clv::frontend
