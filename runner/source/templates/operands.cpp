#include "runner/source/templates/operands.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "reference/numeric/format.h"

namespace clv::templates {
namespace {

constexpr size_t kFoldedRows = 6;

std::string floatLiteral(Scalar scalar, uint64_t bits) {
  const double value = decode(formatOf(scalar), bits);
  // The macro NAN has no fixed sign.
  if (std::isnan(value))
    return fmt::format("as_{}(({}){:#x})", nameOf(scalar), nameOf(unsignedOfBits(bitsOf(scalar))), bits);
  if (std::isinf(value)) return value < 0 ? "-INFINITY" : "INFINITY";
  // A compiler need not round a decimal literal correctly, so only exact ones are written that way.
  const bool isShort = std::fabs(value) < 1e6 && value * 4 == std::floor(value * 4);
  return (isShort ? fmt::format("{:.2f}", value) : fmt::format("{:a}", value)) +
         (scalar == Scalar::F64 ? "" : "f");
}

std::string integerLiteral(Scalar scalar, uint64_t bits) {
  if (!isSignedInt(scalar)) return fmt::format("{}u", bits & maskOf(bitsOf(scalar)));
  const int64_t value = signExtend(bits, bitsOf(scalar));
  return value == INT64_MIN ? "LONG_MIN" : std::to_string(value);
}

std::string literal(Scalar scalar, uint64_t bits) {
  return isFloat(scalar) ? floatLiteral(scalar, bits) : integerLiteral(scalar, bits);
}

std::string splat(ValueType type, uint64_t bits) {
  return fmt::format("({}){}", nameOf(type), literal(type.scalar, bits));
}

// The first few rise in pairs, so that neighbours can be the limits of a `clamp`.
std::vector<uint64_t> rewrittenValues(Scalar scalar) {
  const unsigned bits = bitsOf(scalar);
  const uint64_t all = maskOf(bits), sign = uint64_t{1} << (bits - 1);
  if (!isFloat(scalar))
    return {0, 1, 2, 3, 7, 8, bits - 1, bits, 255, maskOf(bits / 2) + 1, sign - 1, sign, all - 1, all};
  const Format format = formatOf(scalar);
  std::vector<uint64_t> values;
  for (const double value : {0.0, 1.0, 0.5, 2.0, -1.0, 3.0, -0.0, -0.5, -2.0, 10.0, 1.0 / 3,
                             std::ldexp(1.0, format.emin), HUGE_VAL, -HUGE_VAL, double{NAN}})
    values.push_back(encode(format, value));
  values.push_back(encode(format, HUGE_VAL) - 1);
  return values;
}

std::vector<std::string> constantsOf(ValueType type) {
  const std::vector<uint64_t> values = rewrittenValues(type.scalar);
  std::vector<std::string> constants;
  for (const uint64_t value : values) {
    if (std::ranges::count(constants, splat(type, value)) == 0) constants.push_back(splat(type, value));
  }
  if (type.lanes == 1) return constants;
  // Vectors whose lanes differ have code of their own: first of small values, and then of the limits.
  for (const bool backwards : {false, true}) {
    std::vector<std::string> lanes(type.lanes);
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
      const size_t place = (lane + 1) % values.size();
      lanes[lane] = literal(type.scalar, values[backwards ? values.size() - 1 - place : place]);
    }
    constants.push_back(fmt::format("({})({})", nameOf(type), fmt::join(lanes, ", ")));
  }
  return constants;
}

// The first two are the narrowest that are worth a call in which the other operands are free.
std::vector<std::string> narrowingsOf(ValueType type, const std::string& variable) {
  const unsigned bits = bitsOf(type.scalar);
  const std::string name = nameOf(type);
  const ValueType twin{signedOfBits(bits), type.lanes};
  const auto topBits = [&](unsigned kept) {
    return fmt::format("({0})(as_{0}({1}) >> {2})", nameOf(twin), variable, bits - kept);
  };
  if (isFloat(type.scalar)) {
    std::vector<std::string> forms{
        fmt::format("convert_{}({})", name, topBits(8)), fmt::format("fabs({})", variable),
        fmt::format("(-fabs({}))", variable),
        fmt::format("(convert_{0}(as_{1}({2}) & ({1})255) * ({0})0x1p-8f)", name, nameOf(twin), variable)};
    if (type.scalar == Scalar::F64)
      forms.push_back(fmt::format("convert_{}(convert_{}({}))", name,
                                  nameOf(ValueType{Scalar::F32, type.lanes}), variable));
    return forms;
  }
  const auto with = [&](char operation, uint64_t mask) {
    return fmt::format("({})({} {} {})", name, variable, operation, splat(type, mask));
  };
  const auto signExtended = [&](unsigned kept) { return fmt::format("as_{}({})", name, topBits(kept)); };
  return {with('&', maskOf(bits / 4)),
          signExtended(bits / 2),
          with('&', maskOf(bits / 2)),
          signExtended(bits / 4),
          with('&', 1),
          with('&', maskOf(bits / 4 * 3)),
          with('&', maskOf(bits - 1)),
          with('|', ~maskOf(bits - 1)),
          with('&', ~maskOf(bits / 4))};
}

Operands variablesFor(std::span<const ValueType> parameters) {
  Operands operands(parameters.size());
  for (size_t i = 0; i < operands.size(); ++i) operands[i] = variableOf(i);
  return operands;
}

// `operand` at `position`, among consecutive constants from the `first` on.
Operands amongConstants(std::span<const ValueType> parameters, size_t position, const std::string& operand,
                        size_t first) {
  Operands operands(parameters.size());
  for (size_t i = 0; i < operands.size(); ++i)
    operands[i] = i == position ? operand : constantsOf(parameters[i]).at(first++);
  return operands;
}

}  // namespace

std::string variableOf(size_t parameter) { return {static_cast<char>('a' + parameter)}; }

std::vector<Operands> constantOperands(std::span<const ValueType> parameters) {
  const bool many = parameters.size() > 2;
  std::vector<Operands> calls;
  for (size_t position = 0; position < parameters.size(); ++position) {
    const std::vector<std::string> constants = constantsOf(parameters[position]);
    // Many parameters take turns at the constants, to keep the kernel small.
    for (size_t i = many ? position % 2 : 0; i < constants.size(); i += many ? 2 : 1)
      calls.emplace_back(variablesFor(parameters))[position] = constants[i];
    if (!many) continue;
    for (const size_t first : {0, 2, 4})
      calls.push_back(amongConstants(parameters, position, variableOf(position), first));
  }
  return calls;
}

std::vector<Operands> foldedOperands(const builtins::Builtin& builtin, const builtins::Signature& signature) {
  if (!builtin.hardInputs) return {};
  const std::vector<builtins::InputRow> rows = builtin.hardInputs(signature);
  std::vector<Operands> calls(std::min(rows.size(), kFoldedRows));
  for (size_t call = 0; call < calls.size(); ++call) {
    const builtins::InputRow& row = rows[(2 * call + 1) * rows.size() / (2 * calls.size())];
    for (size_t i = 0; i < signature.parameters.size(); ++i)
      calls[call].push_back(splat(signature.parameters[i], row.at(i)));
  }
  return calls;
}

std::vector<Operands> narrowOperands(std::span<const ValueType> parameters) {
  constexpr size_t kFirstOddConstant = 3;
  std::vector<std::vector<std::string>> forms(parameters.size());
  for (size_t i = 0; i < forms.size(); ++i) forms[i] = narrowingsOf(parameters[i], variableOf(i));
  // An operation shrinks when all of its operands are narrow.
  std::vector<Operands> calls(forms.at(0).size());
  for (size_t form = 0; form < calls.size(); ++form) {
    for (const std::vector<std::string>& own : forms) calls[form].push_back(own[form % own.size()]);
  }
  for (size_t form = 0; form < 2 && parameters.size() > 1; ++form) {
    for (size_t position = 0; position < parameters.size(); ++position)
      calls.emplace_back(variablesFor(parameters))[position] = forms[position][form];
    calls.push_back(amongConstants(parameters, 0, forms[0][form], kFirstOddConstant + form));
  }
  return calls;
}

}  // namespace clv::templates
