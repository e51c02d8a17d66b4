// Writes expressions without side effects, of exactly the type that is asked for.
#pragma once

#include <string>
#include <string_view>

#include "runner/source/random/draft.h"
#include "runner/source/random/productions.h"

namespace clv::random {

// A scalar, a vector or some of its lanes, within a variable.
struct Place {
  std::string text;
  ValueType type;
};

// Each text can stand as an operand. `depth` bounds the nesting of operators.
class Expressions {
 public:
  // With `uniform`, each value is the same in all work-items of a group.
  Expressions(Draft& draft, bool uniform) : draft_(draft), random_(draft.random), uniform_(uniform) {}

  std::string value(ValueType type, int depth);
  std::string condition(int depth);
  // productions.h gives the syntax.
  std::string expand(std::string_view pattern, ValueType type = {}, int depth = 1);

  Place placeIn(const Variable& variable);
  std::string index(unsigned count);
  // With `constant`, of literals alone.
  std::string initialiser(const Slot& slot, bool constant = false);

 private:
  const Production* choose(std::span<const Production> productions, ValueType type);
  std::string chooseAndExpand(std::span<const Production> productions, std::string_view otherwise, int depth);
  std::string placeholder(char letter, ValueType type, int depth);
  unsigned traitsOf(ValueType type) const;

  std::string leaf(ValueType type);
  std::optional<Place> read();
  std::optional<Variable> readableElement(const Tile& tile);
  std::string small(int depth);
  std::string converted(Place place, ValueType type);
  std::string assembled(ValueType type, int depth);
  std::string swizzle(unsigned lanes, unsigned taken, bool distinct);
  std::string literal(Scalar scalar);
  std::string literal(ValueType type);

  Draft& draft_;
  search::Random& random_;
  bool uniform_;
};

// Without the parentheses around the whole of it.
std::string bare(const std::string& expression);
// As an lvalue: what a pointer points to.
std::string wholeOf(const Variable& variable);

}  // namespace clv::random
