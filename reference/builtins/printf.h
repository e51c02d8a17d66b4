// printf: the texts that one call may print, and whether a device's output is made of them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "reference/numeric/format.h"
#include "reference/numeric/lane.h"

namespace clv::builtins {

struct PrintfArgument {
  ValueType type;  // after the default promotions; integers carry no sign
  std::vector<Lane> lanes;
  std::optional<std::string> text;  // for a pointer to a string literal
};

// Literal text, or one conversion of a value that has more than one spelling.
struct PrintedPiece {
  std::string text;  // the literal, or the conversion specification
  bool literal = true;
  Scalar type = Scalar::U32;
  Lane value;
};

struct Printed {
  std::vector<PrintedPiece> pieces;
  uint64_t workItem = 0;
};

// The text of one call, or what makes the call undefined.
std::variant<Printed, std::string> formatPrintf(std::string_view format,
                                                std::span<const PrintfArgument> arguments,
                                                const FloatMode& mode, unsigned addressBits = 64);
bool isPinned(const Printed& printed);
std::string describe(const Printed& printed);
// In double quotes, with escapes for all but printable ASCII.
std::string quoteText(std::string_view text);

// What is wrong with `output`, unless these calls may have printed it, in any interleaving.
std::optional<std::string> findPrintfMismatch(std::span<const Printed> calls, std::string_view output);

}  // namespace clv::builtins
