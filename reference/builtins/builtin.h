// The builtins that are functions of their arguments alone. One declaration gives a builtin's reference,
// its allowed error, its test kernels and its row in the coverage table.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reference/numeric/format.h"
#include "reference/numeric/lane.h"
#include "reference/numeric/scalar.h"

namespace clv::builtins {

struct Signature {
  ValueType result;
  std::vector<ValueType> parameters;
  // What fract, frexp and their kin store through a last, pointer parameter that is not listed above.
  std::optional<ValueType> secondResult;

  friend bool operator==(const Signature&, const Signature&) = default;
};

using Signatures = std::vector<Signature>;

constexpr ValueType kInt{Scalar::I32}, kUint{Scalar::U32};

struct Call {
  const Signature& signature;
  const FloatMode& mode;
  std::span<const Lane* const> arguments;  // the first lane of each
  Lane* result;                            // overlaps no argument
  Lane* secondResult = nullptr;
};

enum class Section : uint8_t { Math, Integer, Common, Geometric, Relational, Conversion, Vector };

// One test input: the bits of one lane for each parameter.
using InputRow = std::vector<uint64_t>;

struct Builtin {
  std::string name;
  Section section;
  std::function<std::vector<Signature>()> signatures;
  std::function<void(const Call&)> evaluate;
  // The full profile's bound, as the coverage table prints it: "3 ulp". Unset: the result is exact.
  std::function<std::string(Scalar)> accuracy;
  // That bound for float, if it is a fixed number of ulps.
  std::optional<double> floatUlps;
  // Prescribed cases and hard regions, beyond the special values and binades that every test gets.
  std::function<std::vector<InputRow>(const Signature&)> hardInputs;
  std::string extension;      // the macro that a device must define, beyond those for half and double
  int languageVersion = 100;  // the first OpenCL C that has it
  // For unsafe math, which may regroup its formula with the arithmetic around it.
  bool isMultiplyAdd = false;
  unsigned additions = 0;
};

// Builtin::evaluate, with what unsafe math may do to the expression around the call.
void evaluateInExpression(const Builtin& builtin, const Call& call);

// Sorted by name, and one for each name: declarations that share one, as integer and float `min` do, are
// merged. A merged builtin needs an extension or a version only if all of its overloads do.
std::span<const Builtin> allBuiltins();
const Builtin* findBuiltin(std::string_view name);
// The declaration behind one overload, with that overload's own section, extension and version.
const Builtin& declarationOf(const Builtin& builtin, const Signature& signature);

}  // namespace clv::builtins
