#include "tests/support/mutants/mutations.h"

#include <cstring>

#include "tests/support/mutants/tokens.h"

namespace clv::mutants {
namespace {

// clang-format off
const std::map<std::string, std::map<std::string, std::string>> kSwaps{
    {"boundary", {{"<", "<="}, {"<=", "<"}, {">", ">="}, {">=", ">"}}},
    {"equality", {{"==", "<="}, {"!=", ">"}}},
    {"arithmetic", {{"+", "-"}, {"-", "+"}, {"+=", "-="}, {"-=", "+="}, {"*=", "+="}}},
    {"logic", {{"&&", "||"}, {"||", "&&"}, {"|", "^"}, {"^", "|"}, {"|=", "^="}, {"^=", "|="}, {"&", "|"}}},
    {"narrow", {{"long", "int"}, {"ulong", "uint"}, {"double", "float"}}},
    {"builtin", {{"min", "max"}, {"max", "min"}, {"fmin", "fmax"}, {"fmax", "fmin"}, {"floor", "trunc"},
                 {"ceil", "trunc"}, {"round", "rint"}, {"rint", "round"}, {"fabs", ""}, {"abs", ""},
                 {"any", "all"}, {"all", "any"}, {"fmod", "remainder"}, {"hadd", "rhadd"},
                 {"atomic_min", "atomic_max"}, {"atomic_max", "atomic_min"}}},
    {"id", {{"get_global_id", "get_local_id"}, {"get_local_id", "get_global_id"},
            {"get_global_size", "get_local_size"}, {"get_local_size", "get_global_size"}}}};
// clang-format on

constexpr std::string_view kInexactFunctions =
    "sin cos tan exp exp2 exp10 log log2 log10 pow powr sqrt rsqrt cbrt tanh asin acos atan atan2 hypot "
    "length "
    "distance normalize";

class Finder {
 public:
  explicit Finder(const std::string& source) : source_(source), tokens_(lex(source)) {}

  std::map<std::string, std::vector<Edit>> run() {
    for (const size_t i : reachableTokens(tokens_)) {
      swap(i);
      perturb(i);
      flipSigns(i);
      dropStatement(i);
    }
    return std::move(found_);
  }

 private:
  const std::string& word(size_t i) const { return tokens_[i].text; }
  std::string text(size_t first, size_t last) const {
    return source_.substr(tokens_[first].at, tokens_[last].at + word(last).size() - tokens_[first].at);
  }
  void add(const std::string& kind, size_t first, size_t last, const std::string& replacement) {
    found_[kind].push_back({tokens_[first].at, text(first, last).size(), replacement});
  }

  void swap(size_t i) {
    const bool isBinary = isWord(word(i - 1)) || isNumber(word(i - 1)) || isAmong(word(i - 1), ") ]");
    for (const auto& [kind, swaps] : kSwaps) {
      if (swaps.contains(word(i)) &&
          (isWord(word(i)) ? (word(i + 1) == "(") == (kind != "narrow") : isBinary))
        add(kind, i, i, swaps.at(word(i)));
    }
  }

  // A float constant by about 1,000 ulps, and a function's result by about 100.
  void perturb(size_t i) {
    if (isNumber(word(i))) {
      char* suffix = nullptr;
      const auto value = strtoull(word(i).c_str(), &suffix, 0);
      if (strspn(suffix, "uUlL") == strlen(suffix)) {
        add("constant", i, i, std::to_string(value + 1) + suffix);
      } else if (strtod(word(i).c_str(), nullptr) != 0) {
        add("float-constant", i, i, "(" + word(i) + " * 1.0001f)");
      }
    } else if (word(i + 1) == "(" && isAmong(word(i), kInexactFunctions)) {
      const size_t close = scan(tokens_, i + 2, 1);
      add("inaccurate", i, close, "(" + text(i, close) + " * 1.00001f)");
    }
  }

  void flipSigns(size_t i) {
    if (!isAmong(word(i), "< <= > >= >> / %")) return;
    const bool divides = isAmong(word(i), "/ %");
    const std::string looser =
        std::string("; { } , ? : = += -= *= /= &= |= ^= && || & | ^ == != < <= > >= return") +
        (divides ? " << >> + -" : "");
    const size_t first = scan(tokens_, i - 1, -1, looser) + 1;
    const size_t last = scan(tokens_, i + 2, 1, divides ? looser + " * / %" : looser) - 1;
    if (first < i && word(i + 1) != "(")
      add("signedness", first, last,
          "mutant_flip(" + text(first, i - 1) + ") " + word(i) + " mutant_flip(" + text(i + 1, last) + ")");
  }

  void dropStatement(size_t i) {
    const std::string& before = word(i - 1);
    if (!isAmong(before, "; { }") || word(scan(tokens_, before == "}" ? i : i - 1, -1)) != "{") return;
    const bool declares = isWord(word(i + 1)) || isAmong(word(i + 1), "* :");
    const bool isExpression =
        word(i) == "*" || (isWord(word(i)) && !declares &&
                           !isAmong(word(i), "if for while do switch else case default return"));
    if (const size_t end = scan(tokens_, i, 1, ";"); isExpression && word(end) == ";")
      add(word(i).ends_with("barrier") ? "drop-barrier" : "drop-statement", i, end, ";");
  }

  const std::string& source_;
  const Tokens tokens_;
  std::map<std::string, std::vector<Edit>> found_;
};

}  // namespace

std::map<std::string, std::vector<Edit>> mutationsOf(const std::string& source) {
  return Finder(source).run();
}

// The same bits with the other signedness. Other types are ambiguous, and do not build.
std::string preambleFor(const std::string& kind) {
  if (kind != "signedness") return "";
  return "\n#define F(A, B) B __attribute__((overloadable)) mutant_flip(A x) { return x; }\n"
         "F(int, uint) F(uint, int) F(long, ulong) F(ulong, long)\n#undef F\n#line 1\n";
}

}  // namespace clv::mutants
