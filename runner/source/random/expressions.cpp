#include "runner/source/random/expressions.h"

#include <algorithm>
#include <cctype>
#include <numeric>

#include "runner/base/text.h"

namespace clv::random {
namespace {

constexpr std::string_view kHexDigits = "0123456789abcdef";

bool isNarrow(Scalar scalar) { return !isFloat(scalar) && bitsOf(scalar) < 32; }

std::string typed(Scalar scalar, const std::string& digits) {
  if (scalar == Scalar::F16) return "(half)" + typed(Scalar::F32, digits);
  if (isNarrow(scalar)) return "(" + std::string(nameOf(scalar)) + ")" + digits;
  if (isFloat(scalar))
    return digits + (digits.find('.') == std::string::npos ? ".0" : "") + (scalar == Scalar::F32 ? "f" : "");
  return digits + (isSignedInt(scalar) ? "" : "u") + (bitsOf(scalar) == 64 ? "L" : "");
}

std::string hexadecimal(uint64_t number) {
  std::string digits;
  for (; number != 0 || digits.empty(); number >>= 4) digits.insert(digits.begin(), kHexDigits[number & 15]);
  return "0x" + digits;
}

// In parentheses if a sign before it would run into its own.
std::string asOperand(const std::string& literal) {
  return literal.starts_with('-') ? "(" + literal + ")" : literal;
}

bool dependsOnWorkItem(std::string_view pattern) {
  return mentions(pattern, "lid") || mentions(pattern, "gid") || pattern.find("$d") != std::string::npos ||
         pattern.find("_id(") != std::string::npos;
}

}  // namespace

std::string bare(const std::string& expression) {
  int open = 0;
  for (size_t at = 0; at + 1 < expression.size(); ++at) {
    open += expression[at] == '(' ? 1 : expression[at] == ')' ? -1 : 0;
    if (open == 0) return expression;
  }
  return open == 1 ? bare(expression.substr(1, expression.size() - 2)) : expression;
}

std::string wholeOf(const Variable& variable) {
  return variable.isPointer && variable.slot.count == 0 ? "(*" + variable.name + ")" : variable.name;
}

unsigned Expressions::traitsOf(ValueType type) const {
  const Scalar scalar = type.scalar;
  const bool integer = !isFloat(scalar), isUnsigned = integer && !isSignedInt(scalar);
  const bool promoted = type.lanes == 1 && isNarrow(scalar), exact = !draft_.has(Feature::InexactFloats);
  unsigned traits = (integer ? kInteger : kFloat) | (type.lanes == 1 ? kScalar : kVector);
  if (integer) traits |= isUnsigned ? kUnsigned : kSigned;
  if (isUnsigned || promoted) traits |= kWraps;
  if (promoted ? scalar != Scalar::U16 : isUnsigned) traits |= kMultiplies;
  if (bitsOf(scalar) == 32) traits |= kWord;
  if (bitsOf(scalar) > 8) traits |= kHalves;
  if (type.lanes > 1 && type.lanes != 3) traits |= kShuffles;
  if (integer || exact) traits |= kComparable;
  if (draft_.has(Feature::Floats) && exact) traits |= kMeetsFloats;
  return traits;
}

const Production* Expressions::choose(std::span<const Production> productions, ValueType type) {
  const unsigned traits = traitsOf(type);
  std::vector<const Production*> fitting;
  for (const Production& each : productions) {
    if ((each.traits & ~traits) == 0 && draft_.has(each.feature) && draft_.draws(each.pattern) &&
        !(uniform_ && dependsOnWorkItem(each.pattern)))
      fitting.push_back(&each);
  }
  return fitting.empty() ? nullptr : random_.pick(fitting);
}

std::string Expressions::chooseAndExpand(std::span<const Production> productions, std::string_view otherwise,
                                         int depth) {
  const ValueType type = random_.percent(70) ? draft_.anyScalar() : draft_.anyValue();
  const Production* production = depth > 0 ? choose(productions, type) : nullptr;
  return production != nullptr ? expand(production->pattern, type, depth - 1) : expand(otherwise, {}, 0);
}

std::string Expressions::value(ValueType type, int depth) {
  if (depth <= 0 || random_.percent(15)) return leaf(type);
  if (type.lanes > 1 && random_.percent(15)) return assembled(type, depth - 1);
  const Production* production = choose(valueProductions(), type);
  if (production == nullptr) return leaf(type);
  const std::string text = expand(production->pattern, type, depth - 1), cast = "(" + nameOf(type) + ")";
  const bool promoted = type.lanes == 1 && isNarrow(type.scalar) && text.starts_with('(');
  return promoted && !production->pattern.starts_with("(($T)") ? cast + text : text;
}

std::string Expressions::condition(int depth) {
  return chooseAndExpand(conditionProductions(), "({$l {<;>} $l;$l & {1;2}})", depth);
}

std::string Expressions::small(int depth) {
  if (depth > 0 && random_.percent(50)) return chooseAndExpand(smallProductions(), "n", depth);
  std::vector<std::string> choices{"p", std::to_string(draft_.between(1, 9))};
  for (const Variable& variable : draft_.variables) {
    if (variable.bound > 0 && (variable.uniform || !uniform_))
      choices.push_back(converted({variable.name, variable.slot.value}, {Scalar::I32}));
  }
  return random_.pick(choices);
}

std::string Expressions::expand(std::string_view pattern, ValueType type, int depth) {
  std::string rest(pattern), text, repeated[2];
  for (size_t at = 0; at < rest.size();) {
    if (rest[at] == '{') {
      std::vector<std::string> choices(1);
      size_t end = at + 1;
      for (int open = 1; (open += rest[end] == '{' ? 1 : rest[end] == '}' ? -1 : 0) > 0; ++end) {
        if (open == 1 && rest[end] == ';') {
          choices.emplace_back();
        } else {
          choices.back() += rest[end];
        }
      }
      rest.replace(at, end + 1 - at, random_.pick(choices));
    } else if (rest[at] == '#') {
      const size_t end = std::min(rest.find_first_not_of("0123456789", at + 1), rest.size());
      text += typed(type.scalar, rest.substr(at + 1, end - at - 1));
      at = end;
    } else if (rest[at] == '$') {
      const char letter = rest[at + 1];
      at += 2;
      const bool repeats = letter == 'a' || letter == 'b';
      if (repeats && repeated[letter - 'a'].empty()) repeated[letter - 'a'] = leaf(type);
      const std::string part = repeats ? repeated[letter - 'a'] : placeholder(letter, type, depth);
      const bool standsAlone = (text.ends_with('(') || text.ends_with(", ")) && at < rest.size() &&
                               (rest[at] == ')' || rest[at] == ',');
      text += standsAlone ? bare(part) : part;
    } else {
      text += rest[at++];
    }
  }
  return text;
}

std::string Expressions::placeholder(char letter, ValueType type, int depth) {
  const unsigned bits = bitsOf(type.scalar);
  const auto of = [&](Scalar scalar) { return value({scalar, type.lanes}, depth); };
  switch (letter) {
    case 'e': return value(type, depth);
    case 'l': return leaf(type);
    case 'u': return of(unsignedOfBits(bits));
    case 'i': return of(signedOfBits(bits));
    case 'h': return of(isSignedInt(type.scalar) ? signedOfBits(bits / 2) : unsignedOfBits(bits / 2));
    case 'g': return of(unsignedOfBits(bits / 2));
    case 'f': return of(draft_.has(Feature::Doubles) && random_.percent(50) ? Scalar::F64 : Scalar::F32);
    case 'o': {
      const Scalar other = draft_.anyScalar().scalar;
      return of(isFloat(other) || other == type.scalar ? draft_.scalars.front() : other);
    }
    case 's': return small(depth);
    case 'c': return condition(depth);
    case 'd':
      return expand(
          "({;;(int);(int);(uint);(long);(short);(char);(uchar)}{get_global_id(0);get_{global;local}_id({0;1}"
          ");"
          "(get_global_id(0) {+ 120;+ 250;- 2;- n})}{;;; + 3; - 2; - n; + p; * 2; >> 1})");
    case 'k': return asOperand(literal(type.scalar));
    case 'p': return typed(type.scalar, std::to_string(random_.pick({2, 3, 4, 5, 7, 8, 10, 16, 33, 127})));
    case 'n':
      return std::to_string(random_.percent(30) ? random_.pick({1U, 8U, bits / 2, bits - 1})
                                                : draft_.between(1, bits - 1));
    case 'm': {
      std::vector<std::string> lanes(type.lanes);
      for (std::string& lane : lanes) lane = std::to_string(random_.below(2 * lanes.size()));
      return "(" + nameOf(ValueType{unsignedOfBits(bits), type.lanes}) + ")(" + text::join(lanes, ", ") + ")";
    }
    default: return nameOf(type);
  }
}

std::string Expressions::literal(Scalar scalar) {
  if (isFloat(scalar))
    return typed(scalar, random_.pick({"0.5", "-0.5", "0.25", "1", "-1", "1.5", "2", "3", "0.1", "-0.7"}));
  const uint64_t top = maskOf(bitsOf(scalar) - (isSignedInt(scalar) ? 1 : 0));
  if (random_.percent(60)) {
    const bool negative = isSignedInt(scalar) && random_.percent(30);
    return typed(scalar, (negative ? "-" : "") + std::to_string(random_.below(17)));
  }
  const uint64_t power = uint64_t{1} << random_.pick({7, 8, 15, 16, 24, 31, 32, 63});
  return typed(
      scalar,
      hexadecimal(top & random_.pick({power, power - 1, ~power, 0 - power, top, random_.below(UINT64_MAX)})));
}

std::string Expressions::literal(ValueType type) {
  if (type.lanes == 1) return asOperand(literal(type.scalar));
  std::vector<std::string> lanes(type.lanes > 4 || random_.percent(30) ? 1 : type.lanes);
  for (std::string& lane : lanes) lane = literal(type.scalar);
  return "((" + nameOf(type) + ")(" + text::join(lanes, ", ") + "))";
}

std::string Expressions::leaf(ValueType type) {
  if (random_.percent(10)) return literal(type);
  std::optional<Place> best;
  // A place of the very type needs no conversion, which keeps the text short.
  for (int attempt = 0; attempt < 3 && !(best && best->type == type); ++attempt) {
    std::optional<Place> place = read();
    if (place && (!isFloat(place->type.scalar) || isFloat(type.scalar))) best = std::move(place);
  }
  return best ? converted(*best, type) : literal(type);
}

std::optional<Place> Expressions::read() {
  if (!draft_.tiles.empty() && random_.percent(25)) {
    if (const auto element = readableElement(random_.pick(draft_.tiles))) return placeIn(*element);
  }
  if (draft_.has(Feature::Images) && random_.percent(8)) {
    const std::string texel = expand("read_imageui(image{0;1;2}, {edge;border}, (int2)($s, $s))", {}, 0);
    return placeIn({texel, {{Scalar::U32, 4}}});
  }
  if (random_.percent(15)) {
    const bool real = draft_.has(Feature::Floats) && random_.percent(40);
    const std::string input = real ? "reals" : "in";
    const std::string address = chooseAndExpand(addressProductions(), uniform_ ? "group" : "gid", 1);
    const ValueType type{real ? Scalar::F32 : draft_.scalars.front()};
    if (draft_.widths.empty() || random_.percent(60)) return Place{input + "[" + address + "]", type};
    const uint8_t lanes = random_.pick(draft_.widths);
    return Place{"vload" + std::to_string(lanes) + "(" + address + ", " + input + ")", {type.scalar, lanes}};
  }
  std::vector<const Variable*> choices;
  for (const Variable& variable : draft_.variables) {
    if (variable.uniform || !uniform_) choices.insert(choices.end(), variable.writable ? 4 : 1, &variable);
  }
  return placeIn(*random_.pick(choices));
}

std::optional<Variable> Expressions::readableElement(const Tile& tile) {
  if (tile.writingPhase == draft_.phase) {
    if (uniform_ || !tile.atomic.empty()) return std::nullopt;
    return Variable{tile.name + "[" + tile.own + "]", tile.element};
  }
  const std::string index =
      expand(uniform_ ? "{0;size - 1;n % size}"
                      : "{(lid + {1;2;n}) % size;size - 1 - lid;lid / 2;0;(uchar)$s % size}",
             {}, 0);
  return Variable{tile.name + "[" + index + "]", tile.element};
}

std::string Expressions::index(unsigned count) {
  std::vector<std::string> choices;
  for (const Variable& variable : draft_.variables) {
    if (variable.bound > 0 && (variable.uniform || !uniform_))
      choices.push_back(variable.name + (variable.bound > count ? " % " + std::to_string(count) : ""));
  }
  if (random_.percent(35)) return std::to_string(random_.below(count));
  if (random_.percent(75)) return random_.percent(50) ? choices.back() : random_.pick(choices);
  return leaf({Scalar::U32}) + " % " + std::to_string(count);
}

Place Expressions::placeIn(const Variable& variable) {
  Slot slot = variable.slot;
  std::string text = wholeOf(variable);
  while (true) {
    if (slot.count > 0) text += "[" + index(slot.count) + "]";
    if (!slot.aggregate) break;
    const std::vector<Slot>& members = draft_.aggregates[*slot.aggregate].members;
    const size_t member = random_.below(members.size());
    const bool isPointee = text == "(*" + variable.name + ")";
    if (isPointee) text = variable.name;
    text.append(isPointee ? "->" : ".").append(memberName(member));
    slot = members[member];
  }
  if (slot.value.lanes == 1 || random_.percent(60)) return {text, slot.value};
  uint8_t taken = random_.pick({1, 1, 2, 3, 4, 8});
  if (taken > slot.value.lanes) taken = 1;
  return {text + swizzle(slot.value.lanes, taken, true), {slot.value.scalar, taken}};
}

std::string Expressions::swizzle(unsigned lanes, unsigned taken, bool distinct) {
  if (taken * 2 == lanes && random_.percent(50)) return random_.pick({".lo", ".hi", ".even", ".odd"});
  const bool lettered = lanes <= 4 && taken <= 4;
  std::string names(lettered ? "xyzw" : kHexDigits), text = lettered ? "." : ".s";
  names.resize(lanes);
  for (; taken > 0; --taken) {
    const size_t lane = random_.below(names.size());
    text += names[lane];
    if (distinct) names.erase(lane, 1);
  }
  return text;
}

std::string Expressions::converted(Place place, ValueType type) {
  if (place.type.lanes > 1 && place.type.lanes != type.lanes) {
    place.text += swizzle(place.type.lanes, type.lanes, false);
    place.type.lanes = type.lanes;
  }
  if (place.type == type) return place.text;
  if (place.type.lanes > 1) return "convert_" + nameOf(type) + "(" + place.text + ")";
  const std::string scalar =
      (place.type.scalar == type.scalar ? "" : "(" + std::string(nameOf(type.scalar)) + ")") + place.text;
  return type.lanes == 1 ? scalar : "((" + nameOf(type) + ")(" + scalar + "))";
}

std::string Expressions::assembled(ValueType type, int depth) {
  std::vector<std::string> parts;
  for (unsigned left = type.lanes; left > 0;) {
    const uint8_t lanes = type.lanes > 4 ? type.lanes / 2 : random_.pick({1, 1, 2, 3});
    if (lanes > left || lanes == type.lanes) continue;
    const std::string part = bare(value({type.scalar, lanes}, depth));
    // Clang 16 crashes on `(int4)((int2)(1), vload4(0, p).x, 0)`, but not with the swizzle in parentheses.
    const size_t mark = part.find_last_not_of("0123456789abcdefhilnosvwxyz");
    const bool swizzles = mark != std::string::npos && part[mark] == '.' && !parts.empty();
    parts.push_back(swizzles ? "(" + part + ")" : part);
    left -= lanes;
  }
  return "((" + nameOf(type) + ")(" + text::join(parts, ", ") + "))";
}

std::string Expressions::initialiser(const Slot& slot, bool constant) {
  std::vector<Slot> parts(slot.count, {slot.value, slot.aggregate});
  if (slot.count == 0 && !slot.aggregate) return bare(constant ? literal(slot.value) : leaf(slot.value));
  if (slot.count == 0) {
    const Aggregate& aggregate = draft_.aggregates[*slot.aggregate];
    parts = aggregate.members;
    if (aggregate.isUnion) parts.resize(1);
  }
  // The rest becomes zero.
  if (parts.size() > 3 || random_.percent(15)) parts.resize(draft_.between(1, parts.size()));
  std::vector<std::string> texts;
  texts.reserve(parts.size());
  for (const Slot& part : parts) texts.push_back(initialiser(part, constant || random_.percent(30)));
  return "{" + text::join(texts, ", ") + "}";
}

}  // namespace clv::random
