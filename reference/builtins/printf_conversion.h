// One scalar conversion of printf, and the texts that it may give for a set of values.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "reference/numeric/lane.h"
#include "reference/numeric/scalar.h"

namespace clv::builtins {

struct PrintfConversion {
  std::string flags;
  size_t width = 0;
  std::optional<int> precision;
  unsigned lanes = 0;  // 0 without a vector specifier
  std::string length;
  char letter = 0;  // 0 if the format ends first

  // Removes one conversion specification, from its `%` on, from the front of `text`.
  static PrintfConversion take(std::string_view& text);

  bool has(char flag) const { return flags.find(flag) != std::string::npos; }
  bool isOneOf(std::string_view letters) const { return letters.find(letter) != std::string_view::npos; }
  bool isInteger() const { return isOneOf("diouxX"); }
  bool isFloat() const { return isOneOf("fFeEgGaA"); }

  // Without the vector specifier and the length.
  std::string scalarText() const;
  std::string padded(std::string text) const;
};

// What all the texts of a conversion share.
struct Spellings {
  std::string prefix;
  size_t shortest = 0, longest = 0;

  bool isUnique() const { return prefix.size() == longest; }
};

Spellings spellingsOf(const PrintfConversion& conversion, Scalar type, const Lane& value);
bool maySpell(const PrintfConversion& conversion, Scalar type, const Lane& value, std::string_view text);

}  // namespace clv::builtins
