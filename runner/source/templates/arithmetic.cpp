#include "runner/source/templates/arithmetic.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <stdexcept>

namespace clv::templates {
namespace {

// Small enough that no one operation can overflow.
constexpr int64_t kGreatestMagnitude = int64_t{1} << 31;
constexpr unsigned kMostBrackets = 32;

bool isOfWord(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.'; }

class Calculator {
 public:
  Calculator(std::string_view text, const LookUp& lookUp) : whole_(text), rest_(text), lookUp_(lookUp) {}

  int64_t result() {
    const int64_t value = sum();
    if (!rest_.empty()) fail("an operator is missing");
    return value;
  }

 private:
  int64_t sum() {
    if (++depth_ > kMostBrackets) fail("there are too many brackets");
    int64_t value = take('-') ? -product() : product();
    for (bool adds = false; (adds = take('+')) || take('-');)
      value = bounded(adds ? value + product() : value - product());
    --depth_;
    return value;
  }

  int64_t product() {
    for (int64_t value = operand();;) {
      if (take('*')) {
        value = bounded(value * operand());
      } else if (take('/')) {
        value /= positive(operand());
      } else if (take('%')) {
        value %= positive(operand());
      } else {
        return value;
      }
    }
  }

  int64_t operand() {
    if (take('(')) return sumBefore(')');
    const std::string_view word(rest_.begin(), std::find_if_not(rest_.begin(), rest_.end(), isOfWord));
    if (word.empty()) fail("a number is missing");
    rest_.remove_prefix(word.size());
    if (take('(')) return call(word);
    return numberIn(word[0] >= '0' && word[0] <= '9' ? std::string(word) : lookUp_(word));
  }

  int64_t call(std::string_view function) {
    if (function == "log2") return std::bit_width(static_cast<uint64_t>(positive(sumBefore(')')) - 1));
    if (function != "min" && function != "max" && function != "ceil")
      fail("there is no function `" + std::string(function) + "`");
    const int64_t a = sumBefore(',');
    const int64_t b = sumBefore(')');
    if (function == "ceil") return a / positive(b) + (a % b > 0 ? 1 : 0);
    return function == "min" ? std::min(a, b) : std::max(a, b);
  }

  int64_t sumBefore(char closer) {
    const int64_t value = sum();
    if (!take(closer)) fail(std::string("a `") + closer + "` is missing");
    return value;
  }

  int64_t numberIn(const std::string& text) const {
    int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size())
      fail("`" + text + "` is not a whole number");
    return bounded(value);
  }

  bool take(char wanted) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  int64_t bounded(int64_t value) const {
    if (value < -kGreatestMagnitude || value > kGreatestMagnitude) fail("a number is beyond 2^31");
    return value;
  }

  int64_t positive(int64_t value) const {
    if (value <= 0) fail("a divisor, or the argument of log2, is not positive");
    return value;
  }

  [[noreturn]] void fail(const std::string& problem) const {
    throw std::invalid_argument(problem + " in `" + std::string(whole_) + "`");
  }

  std::string_view whole_, rest_;
  const LookUp& lookUp_;
  unsigned depth_ = 0;
};

}  // namespace

bool isOneWord(std::string_view text) { return std::all_of(text.begin(), text.end(), isOfWord); }

int64_t evaluate(std::string_view expression, const LookUp& lookUp) {
  return Calculator(expression, lookUp).result();
}

}  // namespace clv::templates
