// The values that a spec spells out.
#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <cstdlib>

#include "reference/builtins/printf.h"
#include "reference/numeric/format.h"
#include "reference/plan/directives.h"

namespace clv {
namespace {

std::optional<uint64_t> parseDigits(std::string_view digits, int base) {
  uint64_t value = 0;
  const char* last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, value, base);
  if (error != std::errc{} || end != last) return std::nullopt;
  return value;
}

std::optional<uint64_t> parseInteger(std::string_view text, Scalar type) {
  if (text == "true" || text == "false") return text == "true";
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  text = text.substr(0, text.find_last_not_of("uUlL") + 1);
  const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  if (hexadecimal) text.remove_prefix(2);
  const auto magnitude = parseDigits(text, hexadecimal ? 16 : text.starts_with('0') ? 8 : 10);

  const uint64_t mask = maskOf(bitsOf(type));
  uint64_t most = negative ? 0 : mask;
  // A hexadecimal literal may set the sign bit.
  if (isSignedInt(type) && (negative || !hexadecimal)) most = mask / 2 + (negative ? 1 : 0);
  if (!magnitude || *magnitude > most) return std::nullopt;
  return (negative ? -*magnitude : *magnitude) & mask;
}

std::optional<uint64_t> parseFloat(const std::string& text, Scalar type) {
  char* end = nullptr;
  // Going through double would round a float twice.
  const double value =
      type == Scalar::F32 ? std::strtof(text.c_str(), &end) : std::strtod(text.c_str(), &end);
  const std::string_view suffix = std::string_view(text).substr(end - text.c_str());
  if (suffix.size() == text.size() || suffix.size() > 1 || suffix.find_first_not_of("fFhH") == 0)
    return std::nullopt;
  const bool overflows =
      std::isinf(roundTo(formatOf(type), value)) && text.find_first_of("iI") == std::string::npos;
  if (overflows) return std::nullopt;
  return encode(formatOf(type), value);
}

}  // namespace

uint64_t parseLiteral(std::string_view text, Scalar type) {
  std::optional<uint64_t> bits;
  if (text.starts_with('#')) {
    bits = parseDigits(text.substr(1), 16);
  } else {
    bits = isFloat(type) ? parseFloat(std::string(text), type) : parseInteger(text, type);
  }
  if (bits && *bits <= maskOf(bitsOf(type))) return *bits;
  throw std::invalid_argument(
      fmt::format("{} is not a value of type {}", builtins::quoteText(text), nameOf(type)));
}

std::vector<uint8_t> parseBytes(std::string_view digits) {
  std::vector<uint8_t> bytes;
  do {
    const auto byte = digits.size() >= 2 ? parseDigits(digits.substr(0, 2), 16) : std::nullopt;
    if (!byte) throw std::invalid_argument("write each byte as two hexadecimal digits");
    bytes.push_back(static_cast<uint8_t>(*byte));
    digits.remove_prefix(2);
  } while (!digits.empty());
  return bytes;
}

}  // namespace clv
