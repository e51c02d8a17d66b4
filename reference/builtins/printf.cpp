#include "reference/builtins/printf.h"

#include <fmt/core.h>

#include <algorithm>

#include "reference/builtins/passed_floats.h"
#include "reference/builtins/printf_conversion.h"
#include "reference/numeric/int_ops.h"
#include "reference/numeric/lane_ops.h"

namespace clv::builtins {
namespace {

// The width that a length modifier names; 0 for one that OpenCL C reserves.
unsigned bitsOfLength(const std::string& length) {
  return length == "hh"                     ? 8
         : length == "h"                    ? 16
         : length == "hl" || length.empty() ? 32
         : length == "l"                    ? 64
                                            : 0;
}

bool isValid(const PrintfConversion& conversion) {
  const bool numeric = conversion.isInteger() || conversion.isFloat();
  if (!numeric && !conversion.isOneOf("csp")) return false;
  if (conversion.has('#') && !conversion.isFloat() && !conversion.isOneOf("oxX")) return false;
  if (conversion.has('0') && !numeric) return false;
  if (conversion.precision && conversion.isOneOf("cp")) return false;
  if (bitsOfLength(conversion.length) == 0) return false;
  if (conversion.lanes > 0) return numeric && conversion.lanes > 1 && !conversion.length.empty();
  return conversion.length.empty() || (conversion.isInteger() && conversion.length != "hl");
}

bool fits(const PrintfConversion& conversion, const PrintfArgument& argument) {
  if (conversion.letter == 's') return argument.text.has_value();
  const Scalar type = argument.type.scalar;
  if (argument.type.lanes != std::max(conversion.lanes, 1U) || isFloat(type) != conversion.isFloat()) {
    return false;
  }
  if (conversion.letter == 'p') return true;
  if (conversion.lanes > 0) return bitsOf(type) == bitsOfLength(conversion.length);
  return conversion.isFloat() || (bitsOf(type) == 64) == (conversion.length == "l");
}

void appendLiteral(Printed& printed, std::string_view text) {
  if (text.empty()) return;
  if (printed.pieces.empty() || !printed.pieces.back().literal) printed.pieces.emplace_back();
  printed.pieces.back().text += text;
}

void appendValue(Printed& printed, const PrintfConversion& conversion, const FloatMode& mode, Scalar type,
                 Lane value) {
  if (conversion.letter == 'p' || value.kind == Kind::Pointer) {
    value = Lane::unknown(Cause::Address);
  } else if (conversion.isFloat()) {
    const Format format = formatOf(type);
    if (mode.of(format).mayFlush && (value.isExact() || value.kind == Kind::Floats)) {
      value = laneOf(format, orFlushed(format, floatsOf(format, value)));
    }
  } else {
    const unsigned bits = conversion.letter == 'c' ? 8 : bitsOfLength(conversion.length);
    if (bits < bitsOf(type)) value = truncate(bitsOf(type), bits, value);
    type = conversion.isOneOf("di") ? signedOfBits(bits) : unsignedOfBits(bits);
  }
  const Spellings spellings = spellingsOf(conversion, type, value);
  if (spellings.isUnique()) {
    appendLiteral(printed, spellings.prefix);
  } else {
    printed.pieces.push_back(
        {.text = conversion.scalarText(), .literal = false, .type = type, .value = value});
  }
}

}  // namespace

std::variant<Printed, std::string> formatPrintf(std::string_view format,
                                                std::span<const PrintfArgument> arguments,
                                                const FloatMode& mode, unsigned addressBits) {
  Printed printed;
  size_t next = 0;
  while (!format.empty()) {
    if (const size_t plain = std::min(format.find('%'), format.size()); plain > 0) {
      appendLiteral(printed, format.substr(0, plain));
      format.remove_prefix(plain);
      continue;
    }
    const std::string_view start = format;
    auto conversion = PrintfConversion::take(format);
    // OpenCL C 3.1 has lengths for a scalar size_t or ptrdiff_t.
    if ((conversion.length == "z" || conversion.length == "t") && mode.languageVersion >= 310 &&
        conversion.isInteger() && conversion.lanes == 0)
      conversion.length = addressBits == 64 ? "l" : "";
    const std::string_view written = start.substr(0, start.size() - format.size());
    if (written == "%%") {
      appendLiteral(printed, "%");
      continue;
    }
    if (!isValid(conversion))
      return fmt::format("printf has no conversion {} in OpenCL C", quoteText(written));
    if (next == arguments.size()) return fmt::format("printf has no argument for {}", written);
    const PrintfArgument& argument = arguments[next++];
    if (!fits(conversion, argument)) {
      return fmt::format(
          "printf's {} does not fit its argument, {}", written,
          conversion.letter == 's' ? "which is no string literal" : "of type " + nameOf(argument.type));
    }
    if (conversion.letter == 's') {
      const size_t most = conversion.precision ? *conversion.precision : argument.text->size();
      appendLiteral(printed, conversion.padded(argument.text->substr(0, most)));
      continue;
    }
    for (unsigned lane = 0; lane < argument.type.lanes; ++lane) {
      if (lane > 0) appendLiteral(printed, ",");
      appendValue(printed, conversion, mode, argument.type.scalar, argument.lanes[lane]);
    }
  }
  return printed;
}

bool isPinned(const Printed& printed) {
  return !printed.pieces.empty() &&
         std::all_of(printed.pieces.begin(), printed.pieces.end(), [](const PrintedPiece& piece) {
           // A float is printed as a double.
           return piece.literal || isPinned(piece.value, piece.type, /*asFloat=*/true);
         });
}

std::string describe(const Printed& printed) {
  std::string text;
  for (const PrintedPiece& piece : printed.pieces) {
    if (!text.empty()) text += ' ';
    text += piece.literal ? quoteText(piece.text)
                          : fmt::format("<{} of {}>", piece.text, describe(piece.value, piece.type));
  }
  return text.empty() ? quoteText("") : text;
}

std::string quoteText(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char c : text) {
    if (c == '\n') {
      quoted += "\\n";
    } else if (c < ' ' || c > '~') {
      quoted += fmt::format("\\x{:02x}", c);
    } else {
      if (c == '"' || c == '\\') quoted += '\\';
      quoted += static_cast<char>(c);
    }
  }
  return quoted + '"';
}

}  // namespace clv::builtins
