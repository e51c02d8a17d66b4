// A source as it is spelled, and the cuts that need no more than its tokens.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "reference/frontend/outline.h"

namespace clv::frontend {

struct SpelledToken {
  Span span;
  bool inDirective = false;
  bool startsLine = false;
};

// All that ends with one semicolon or one function's body, at file scope.
struct TopLevelItem {
  uint32_t end = 0;
  std::set<std::string> names;  // that it declares
  bool isTypedef = false;
};

class Spelling {
 public:
  Spelling(std::string_view source, std::vector<SpelledToken> tokens)
      : source_(source), tokens_(std::move(tokens)) {}

  std::string_view textOf(Span span) const { return source_.substr(span.begin, span.end - span.begin); }
  // With the semicolon that follows, unless it ends in one.
  Span withSemicolon(Span span) const;
  // Where the next semicolon ends.
  uint32_t endOfDeclaration(uint32_t offset) const;

  // `items` are in source order.
  std::vector<Cut> cutUnreachable(const std::vector<TopLevelItem>& items, const std::string& kernel) const;
  std::vector<Cut> inlineTypedefs(const std::vector<TopLevelItem>& items) const;
  std::vector<Cut> cutDecorations() const;

 private:
  size_t firstTokenFrom(uint32_t offset) const;
  std::string_view wordAt(size_t token) const;
  size_t firstTokenOf(const std::vector<TopLevelItem>& items, size_t item) const;
  size_t lastTokenOfDirective(size_t token) const;
  size_t closingParenthesis(size_t token) const;

  std::string_view source_;
  std::vector<SpelledToken> tokens_;
};

}  // namespace clv::frontend
