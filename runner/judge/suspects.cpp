#include "runner/judge/suspects.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "reference/builtins/builtin.h"

namespace clv::judge {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kSourceRead = 256 << 10, kMostStatementsIfSmall = 8;

bool inWord(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

// Words and single marks, without comments. A string is one token.
std::vector<std::string_view> tokensOf(std::string_view source) {
  std::vector<std::string_view> tokens;
  while (!source.empty()) {
    const auto through = [&](std::string_view end, size_t from) {
      const size_t at = source.find(end, from);
      return at == kNone ? source.size() : at + end.size();
    };
    const bool comment = source.starts_with("//") || source.starts_with("/*");
    size_t length =
        std::max<size_t>(std::find_if_not(source.begin(), source.end(), inWord) - source.begin(), 1);
    if (comment) length = through(source[1] == '/' ? "\n" : "*/", 2);
    if (source[0] == '"') length = through("\"", 1);
    if (source.starts_with("+=")) length = 2;
    if (!comment && std::isspace(static_cast<unsigned char>(source[0])) == 0)
      tokens.push_back(source.substr(0, length));
    source.remove_prefix(length);
  }
  return tokens;
}

// Drops the other kernels. Helper functions stay, whoever calls them.
std::vector<std::string_view> withoutOtherKernels(const std::vector<std::string_view>& tokens,
                                                  std::string_view kernel) {
  std::vector<std::string_view> kept;
  for (auto token = tokens.begin(); token != tokens.end();) {
    auto end = token + 1;
    bool keep = true;
    if (*token == "kernel" || *token == "__kernel") {
      end = std::find(token, tokens.end(), "{");
      keep = kernel.empty() || std::find(token, end, kernel) != end;
      for (int depth = 0; end != tokens.end();) {
        depth += *end == "{" ? 1 : *end == "}" ? -1 : 0;
        ++end;
        if (depth == 0) break;
      }
    }
    if (keep) kept.insert(kept.end(), token, end);
    token = end;
  }
  return kept;
}

bool isSuspect(std::string_view name) {
  // Nearly every kernel has a plain conversion, so it points at nothing.
  if (name.starts_with("convert_")) return name.find("_sat") != kNone || name.find("_rt") != kNone;
  return name.starts_with("sub_group_") ||
         (name.starts_with("work_group_") && name != "work_group_barrier") ||
         builtins::findBuiltin(name) != nullptr;
}

bool listsWord(std::string_view list, std::string_view word) {
  return (", " + std::string(list) + ", ").find(", " + std::string(word) + ", ") != kNone;
}

}  // namespace

std::string familyOf(std::string_view builtin) {
  constexpr std::array<std::string_view, 9> kKin{"sin, cos, tan, sincos",
                                                 "sinpi, cospi, tanpi",
                                                 "half_sin, half_cos, half_tan",
                                                 "sinh, cosh",
                                                 "min, max",
                                                 "add_sat, sub_sat",
                                                 "lgamma, lgamma_r",
                                                 "length, distance",
                                                 "shuffle, shuffle2"};
  for (const std::string_view kin : kKin) {
    if (listsWord(kin, builtin)) return std::string(kin);
  }
  const auto has = [&](std::string_view part) { return builtin.find(part) != kNone; };
  if (builtin.starts_with("convert_")) {
    if (has("_sat")) return "convert_*_sat";
    return builtin.starts_with("convert_float") || has("_double") || has("_half")
               ? "convert_* to a float type"
               : "convert_* to an integer type";
  }
  for (const std::string_view stem :
       {"as_", "atomic_compare_exchange", "get_image_", "read_image", "write_image", "vload_half",
        "vloada_half", "vstore_half", "vstorea_half", "vload", "vstore", "sub_group_ballot",
        "sub_group_shuffle"}) {
    if (builtin.starts_with(stem)) return std::string(stem) + "*";
  }
  if (builtin.starts_with("get_") && !has("sub_group")) return "the work-item queries";
  // A collective's reduction and scans share their operation.
  for (const std::string_view form : {"_reduce_", "_inclusive_", "_exclusive_"}) {
    if (!has("_group_") || !has(form)) continue;
    return std::string(builtin.substr(0, builtin.find("_group_"))) + "_group_*_" +
           std::string(builtin.substr(builtin.find(form) + form.size()));
  }
  return std::string(builtin);
}

std::vector<std::string_view> tokensOfKernel(std::string_view source, std::string_view kernel) {
  return withoutOtherKernels(tokensOf(source.substr(0, kSourceRead)), kernel);
}

Suspects suspectsIn(std::string_view source, std::string_view kernel) {
  const std::vector<std::string_view> tokens = tokensOfKernel(source, kernel);
  Suspects suspects;
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    const std::string_view token = tokens[i];
    suspects.sums |= token == "+=" || token == "+";
    suspects.printsVectors |=
        token[0] == '"' && std::adjacent_find(token.begin(), token.end(), [](char a, char b) {
                             return a == 'v' && b >= '1' && b <= '8';
                           }) != token.end();
    if (tokens[i + 1] != "(") continue;
    suspects.loops |= token == "for" || token == "while";
    suspects.barriers |= token.ends_with("barrier");
    suspects.atomics |= token.starts_with("atomic_") || token.starts_with("atom_");
    suspects.writesImages |= token.starts_with("write_image");
    if (isSuspect(token)) suspects.families.insert(familyOf(token));
  }
  const size_t statements = std::count(tokens.begin(), tokens.end(), ";");
  suspects.small = statements <= kMostStatementsIfSmall && !suspects.loops && !suspects.barriers;
  return suspects;
}

}  // namespace clv::judge
