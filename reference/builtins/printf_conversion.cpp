#include "reference/builtins/printf_conversion.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <vector>

#include "reference/numeric/float_set.h"
#include "reference/numeric/format.h"
#include "reference/numeric/int_ops.h"
#include "reference/numeric/lane_ops.h"

namespace clv::builtins {
namespace {

constexpr int kLargestField = 1 << 16;
constexpr size_t kLongestFreeText = 64;  // of a pointer, a NaN or the fixed parts of %a

bool isDigit(char c) { return c >= '0' && c <= '9'; }

int takeNumber(std::string_view& text) {
  int number = 0;
  for (; !text.empty() && isDigit(text.front()); text.remove_prefix(1)) {
    number = std::min(number * 10 + (text.front() - '0'), kLargestField);
  }
  return number;
}

bool takePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// `format` comes from scalarText(), so it is one checked conversion.
template <typename T>
std::string hostPrintf(const std::string& format, T value) {
  std::string text(std::snprintf(nullptr, 0, format.c_str(), value), '\0');
  std::snprintf(text.data(), text.size() + 1, format.c_str(), value);
  return text;
}

std::string printFloat(const PrintfConversion& conversion, double value) {
  return hostPrintf(conversion.scalarText(), value);
}

std::string printInteger(const PrintfConversion& conversion, Scalar type, uint64_t bits) {
  if (conversion.letter == 'c') return conversion.padded(std::string(1, static_cast<char>(bits)));
  std::string format = conversion.scalarText();
  format.insert(format.size() - 1, "ll");
  if (conversion.isOneOf("di")) return hostPrintf<long long>(format, signExtend(bits, bitsOf(type)));
  return hostPrintf<unsigned long long>(format, bits);
}

// Digits beyond these may be anything that reads back as the same value (C99 7.19.6.1).
size_t promisedDigits(Scalar type) { return type == Scalar::F64 ? 15 : 9; }

// The length of the start of `text` whose digits are all promised.
size_t promisedLength(std::string_view text, Scalar type) {
  size_t digits = 0;
  for (size_t i = 0; i < text.size() && text[i] != 'e' && text[i] != 'E'; ++i) {
    if (isDigit(text[i]) && (digits > 0 || text[i] != '0') && ++digits > promisedDigits(type)) return i;
  }
  return text.size();
}

std::string shapeOf(std::string text) {
  std::replace_if(text.begin(), text.end(), isDigit, '0');
  return text;
}

// "The value is rounded", but nothing says which way a tie goes.
std::vector<std::string> roundingsOf(const PrintfConversion& conversion, double value) {
  std::vector<std::string> texts{printFloat(conversion, value)};
  if (value == 0 || promisedLength(texts[0], Scalar::F64) < texts[0].size()) return texts;
  for (const double toward : {-kInfinity, kInfinity}) {
    texts.push_back(printFloat(conversion, std::nextafter(value, toward)));
  }
  return texts;
}

bool spellsDecimal(const PrintfConversion& conversion, Scalar type, double value, const std::string& text) {
  const auto roundings = roundingsOf(conversion, value);
  if (std::find(roundings.begin(), roundings.end(), text) != roundings.end()) return true;
  const std::string& exact = roundings[0];
  if (promisedLength(exact, type) == exact.size()) return false;
  if (!conversion.isOneOf("gG") && shapeOf(exact) != shapeOf(text)) return false;
  const double read = std::strtod(text.c_str(), nullptr);
  return roundTo(type == Scalar::F64 ? kF64 : kF32, read) == value;
}

// The text without its padding and its sign, if those are as the conversion demands.
std::optional<std::string_view> bodyOf(const PrintfConversion& conversion, std::string_view text) {
  const size_t first = text.find_first_not_of(' ');
  if (first == std::string_view::npos) return std::nullopt;
  std::string_view body = text.substr(first, text.find_last_not_of(' ') - first + 1);
  std::string sign = conversion.has('+') ? "+" : conversion.has(' ') ? " " : "";
  if (takePrefix(body, "-")) {
    sign = "-";
  } else {
    takePrefix(body, "+");
  }
  if (conversion.padded(sign + std::string(body)) != text) return std::nullopt;
  return body;
}

bool spellsNonFinite(const PrintfConversion& conversion, const FloatSet& set, std::string_view text) {
  const auto body = bodyOf(conversion, text);
  if (!body) return false;
  const bool upper = conversion.isOneOf("FEGA");
  if (*body == (upper ? "INF" : "inf") || *body == (upper ? "INFINITY" : "infinity")) {
    return set.contains(text.find('-') == std::string_view::npos ? kInfinity : -kInfinity);
  }
  std::string_view rest = *body;
  if (!set.nan || !takePrefix(rest, upper ? "NAN" : "nan")) return false;
  return rest.empty() || (rest.front() == '(' && rest.find(')') == rest.size() - 1);
}

// The leading digit is free, and with it the exponent and the weight of the last digit.
bool spellsHexadecimal(const PrintfConversion& conversion, double value, const std::string& text) {
  const bool upper = conversion.letter == 'A';
  auto body = bodyOf(conversion, text);
  if (!body || !takePrefix(*body, upper ? "0X" : "0x")) return false;
  const size_t mark = body->find_first_not_of(upper ? "0123456789ABCDEF." : "0123456789abcdef.");
  if (mark == std::string_view::npos || (*body)[mark] != (upper ? 'P' : 'p')) return false;
  const std::string exponent(body->substr(mark + 1));
  if (exponent.size() < 2 || exponent.size() > 5 || (exponent[0] != '+' && exponent[0] != '-') ||
      !std::all_of(exponent.begin() + 1, exponent.end(), isDigit)) {
    return false;
  }
  const double read = std::strtod(text.c_str(), nullptr);
  if (std::signbit(read) != std::signbit(value)) return false;
  if (!conversion.precision) return read == value;
  const size_t point = body->find('.');
  const int digits = point < mark ? static_cast<int>(mark - point - 1) : 0;
  return digits == *conversion.precision &&
         std::abs(read - value) <= std::ldexp(0.5, std::stoi(exponent) - 4 * digits);
}

bool maySpellFloat(const PrintfConversion& conversion, Scalar type, const Lane& lane,
                   const std::string& text) {
  const Format format = formatOf(type);
  const FloatSet set = floatsOf(format, lane);
  if (text.find_first_of("nN") != std::string::npos) return spellsNonFinite(conversion, set, text);

  std::vector<double> candidates;
  if (set.positiveZero) candidates.push_back(0.0);
  if (set.negativeZero) candidates.push_back(-0.0);
  if (set.hasInterval()) {
    // Printing is monotonic, so if any member gives the text, one next to the text's value does.
    const double read = std::strtod(text.c_str(), nullptr);
    for (const Rounding rounding : {Rounding::Down, Rounding::Up}) {
      candidates.push_back(std::clamp(roundTo(format, read, rounding), set.lo, set.hi));
    }
  }
  return std::any_of(candidates.begin(), candidates.end(), [&](double value) {
    if (!std::isfinite(value)) return false;
    return conversion.isOneOf("aA") ? spellsHexadecimal(conversion, value, text)
                                    : spellsDecimal(conversion, type, value, text);
  });
}

Spellings sharedBy(const std::vector<std::string>& texts) {
  Spellings all{texts[0], texts[0].size(), texts[0].size()};
  for (const std::string& text : texts) {
    all.prefix.erase(std::mismatch(all.prefix.begin(), all.prefix.end(), text.begin(), text.end()).first,
                     all.prefix.end());
    all.shortest = std::min(all.shortest, text.size());
    all.longest = std::max(all.longest, text.size());
  }
  return all;
}

Spellings floatSpellings(const PrintfConversion& conversion, Scalar type, const Lane& lane) {
  const FloatSet set = floatsOf(formatOf(type), lane);
  const size_t precision = conversion.precision.value_or(6);
  const bool unbounded = set.hasInterval() && (std::isinf(set.lo) || std::isinf(set.hi));
  const size_t wholeDigits = unbounded ? std::numeric_limits<double>::max_exponent10 : 0;
  Spellings any{.shortest = std::max<size_t>(conversion.width, 1),
                .longest = std::max(conversion.width, kLongestFreeText + precision + wholeDigits)};

  std::vector<std::string> texts;
  if (set.positiveZero) texts.push_back(printFloat(conversion, 0.0));
  if (set.negativeZero) texts.push_back(printFloat(conversion, -0.0));
  for (const double end : {set.lo, set.hi}) {
    if (!set.hasInterval() || unbounded) break;
    for (std::string& text : roundingsOf(conversion, end)) texts.push_back(std::move(text));
  }
  if (texts.empty()) return any;
  Spellings ends = sharedBy(texts);
  any.longest = std::max(any.longest, ends.longest);
  if (set.nan || unbounded || conversion.isOneOf("aA")) return any;

  const bool allPromised = promisedLength(texts[0], type) == texts[0].size();
  if (ends.isUnique() && allPromised) return ends;
  // Only in fixed notation do the texts between two others share their start. A carry can undo even that
  // where the last digits are free.
  const bool sameShape = ends.shortest == ends.longest && set.lo * set.hi > 0;
  if (!conversion.isOneOf("fF") || !sameShape) return any;
  if (!allPromised) ends.prefix.clear();
  return ends;
}

}  // namespace

PrintfConversion PrintfConversion::take(std::string_view& text) {
  PrintfConversion conversion;
  const auto takeAnyOf = [&](std::string_view characters) {
    const std::string_view run = text.substr(0, text.find_first_not_of(characters));
    text.remove_prefix(run.size());
    return std::string(run);
  };
  text.remove_prefix(1);
  conversion.flags = takeAnyOf("-+ #0");
  conversion.width = takeNumber(text);
  if (takePrefix(text, ".")) conversion.precision = takeNumber(text);
  if (takePrefix(text, "v")) conversion.lanes = std::max(takeNumber(text), 1);
  conversion.length = takeAnyOf("hljztL");
  if (!text.empty()) {
    conversion.letter = text.front();
    text.remove_prefix(1);
  }
  return conversion;
}

std::string PrintfConversion::scalarText() const {
  return "%" + flags + (width > 0 ? std::to_string(width) : "") +
         (precision ? "." + std::to_string(*precision) : "") + letter;
}

std::string PrintfConversion::padded(std::string text) const {
  if (text.size() < width) text.insert(has('-') ? text.size() : 0, width - text.size(), ' ');
  return text;
}

Spellings spellingsOf(const PrintfConversion& conversion, Scalar type, const Lane& value) {
  if (conversion.isFloat()) return floatSpellings(conversion, type, value);
  if (conversion.letter == 'p') return {.shortest = 1, .longest = conversion.width + kLongestFreeText};
  if (value.isExact()) return sharedBy({printInteger(conversion, type, value.bits)});
  const uint64_t signBit = uint64_t{1} << (bitsOf(type) - 1);
  Spellings any = sharedBy({printInteger(conversion, type, 0), printInteger(conversion, type, signBit),
                            printInteger(conversion, type, maskOf(bitsOf(type)))});
  any.prefix.clear();
  return any;
}

bool maySpell(const PrintfConversion& conversion, Scalar type, const Lane& value, std::string_view text) {
  const std::string copy(text);
  if (conversion.isFloat()) return maySpellFloat(conversion, type, value, copy);
  if (conversion.letter == 'p') {
    return std::all_of(text.begin(), text.end(), [](unsigned char c) { return std::isprint(c) != 0; });
  }
  uint64_t bits = 0;
  if (conversion.letter != 'c') {
    bits = std::strtoull(copy.c_str(), nullptr,
                         conversion.isOneOf("xX")   ? 16
                         : conversion.letter == 'o' ? 8
                                                    : 10);
  } else if (!text.empty()) {
    bits = static_cast<unsigned char>(conversion.has('-') ? text.front() : text.back());
  }
  bits &= maskOf(bitsOf(type));
  return allows(value, type, bits) && printInteger(conversion, type, bits) == text;
}

}  // namespace clv::builtins
