// Enough of C's tokens to find places in a preprocessed kernel.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clv::mutants {

struct Token {
  std::string text;
  size_t at = 0;
};
using Tokens = std::vector<Token>;

// `list` has words with one space between them.
bool isAmong(const std::string& word, std::string_view list);
bool isWord(const std::string& token);
bool isNumber(const std::string& token);

// Comments and preprocessor lines give no tokens.
Tokens lex(const std::string& source);
// From token `i`, in steps of 1 or -1: the first that is in `stops` outside brackets, or that leaves the
// brackets.
size_t scan(const Tokens& tokens, size_t i, int step, std::string_view stops = "");
// Those in the bodies of the kernels, and of the functions that these name.
std::set<size_t> reachableTokens(const Tokens& tokens);

}  // namespace clv::mutants
