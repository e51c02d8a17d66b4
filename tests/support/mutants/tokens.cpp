#include "tests/support/mutants/tokens.h"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <map>

namespace clv::mutants {
namespace {

size_t endOfToken(const std::string& source, size_t at) {
  size_t end = at + 1;
  const bool number = isdigit(source[at]) != 0 || (source[at] == '.' && isdigit(source[end]) != 0);
  if (source[at] == '"' || source[at] == '\'') {
    while (end < source.size() && source[end] != source[at]) end += source[end] == '\\' ? 2 : 1;
    return end + 1;
  }
  const auto goesOn = [&](char c) {
    if (!number && !isWord({source[at]}))
      return isAmong(source.substr(at, end + 1 - at),
                     "<< >> <= >= == != && || ++ -- -> += -= *= /= %= &= |= ^= <<= >>=");
    const bool signOfExponent = (c == '+' || c == '-') && strchr("eEpP", source[end - 1]) != nullptr;
    return isalnum(c) != 0 || c == '_' || (number && (c == '.' || signOfExponent));
  };
  while (end < source.size() && goesOn(source[end])) ++end;
  return end;
}

}  // namespace

bool isAmong(const std::string& word, std::string_view list) {
  return (" " + std::string(list) + " ").find(" " + word + " ") != std::string::npos;
}

bool isWord(const std::string& token) { return isalpha(token[0]) != 0 || token[0] == '_'; }

bool isNumber(const std::string& token) {
  return isdigit(token[0]) != 0 || (token[0] == '.' && token.size() > 1);
}

Tokens lex(const std::string& source) {
  Tokens tokens;
  for (size_t at = 0, end = 0; at < source.size(); at = end) {
    const std::string_view rest = std::string_view(source).substr(at);
    end = at + 1;
    if (rest.starts_with("/*")) {
      end = std::min(source.find("*/", at + 2), source.size()) + 2;
    } else if (rest.starts_with("//") || rest.starts_with("#")) {
      while (end < source.size() && (source[end] != '\n' || source[end - 1] == '\\')) ++end;
    } else if (isspace(source[at]) == 0) {
      end = endOfToken(source, at);
      tokens.push_back({source.substr(at, end - at), at});
    }
  }
  return tokens;
}

size_t scan(const Tokens& tokens, size_t i, int step, std::string_view stops) {
  for (int depth = 0; i > 0 && i + 1 < tokens.size(); i += step) {
    const std::string& text = tokens[i].text;
    if (depth == 0 && isAmong(text, stops)) break;
    depth += isAmong(text, "( [ {") ? step : isAmong(text, ") ] }") ? -step : 0;
    if (depth < 0) break;
  }
  return i;
}

std::set<size_t> reachableTokens(const Tokens& tokens) {
  std::multimap<std::string, std::pair<size_t, size_t>> bodies;
  std::vector<std::string> wanted;
  bool isKernel = false;
  for (size_t i = 1; i + 1 < tokens.size(); ++i) {
    isKernel |= isAmong(tokens[i - 1].text, "kernel __kernel");
    if (tokens[i].text == "{") {
      const size_t open = i;
      i = scan(tokens, open + 1, 1);
      if (tokens[open - 1].text != ")") continue;
      const std::string& name = tokens[std::max<size_t>(scan(tokens, open - 2, -1), 1) - 1].text;
      bodies.insert({name, {open + 1, i}});
      if (isKernel) wanted.push_back(name);
    }
    if (isAmong(tokens[i].text, "} ;")) isKernel = false;
  }
  std::set<size_t> found;
  while (!wanted.empty()) {
    auto [body, last] = bodies.equal_range(wanted.back());
    for (wanted.pop_back(); body != last; ++body) {
      for (size_t i = body->second.first; i < body->second.second && found.insert(i).second; ++i) {
        if (bodies.contains(tokens[i].text)) wanted.push_back(tokens[i].text);
      }
    }
  }
  return found;
}

}  // namespace clv::mutants
