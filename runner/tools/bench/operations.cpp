#include "runner/tools/bench/operations.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <set>

#include "runner/base/text.h"
#include "runner/source/templates/variables.h"

namespace clv::bench {
namespace {

struct Domain {
  const char* names;
  std::array<const char*, 3> parameters;
};

// The first row that matches. The ends are exact in half, and no result leaves its normal range.
constexpr std::array kFloatDomains{
    Domain{"acos acospi asin asinpi atanh", {"0.125,0.875"}},
    Domain{"sinpi cospi tanpi", {"0.0625,0.4375"}},
    Domain{"sin cos tan sincos *_sin *_cos *_tan", {"0.125,3"}},
    Domain{"erf erfc tanh", {"0.125,1.875"}},
    Domain{"*exp10", {"0.125,3.875"}},
    Domain{"clamp", {"2.125,7.875", "3,4", "5,6"}},
    Domain{"step", {"1.125,1.875", "2.125,7.875"}},
    Domain{"smoothstep", {"1,2", "8,9", "2.125,7.875"}},
    Domain{"*", {"2.125,7.875", "1.125,1.875", "0.125,0.875"}},
};

std::string integerDomain(const std::string& name, size_t parameter, unsigned bits) {
  const auto between = [](unsigned low, unsigned high) {
    return fmt::format("{},{}", uint64_t{1} << low, uint64_t{1} << high);
  };
  if (isOneOf(name, "ldexp pown rootn")) return "2,4";
  if (isOneOf(name, "shift_* rotate") && parameter == 1) return "1,3";
  if (isOneOf(name, "bitfield_extract_*") && parameter >= 1) return "2,4";
  if (name == "bitfield_insert" && parameter >= 2) return "2,4";
  if (isOneOf(name, "mul24 mad24")) return between(1, 11);
  // These choose their first argument, so that the chain goes on even through a predicted branch.
  if (isOneOf(name, "clamp max") && parameter == 1) return between(1, bits - 4);
  if ((name == "clamp" && parameter == 2) || (name == "min" && parameter == 1))
    return between(bits - 3, bits - 2);
  // Products, and the sums of two, stay within a signed type.
  const bool small =
      name == "multiply" || name == "mad_sat" || (isOneOf(name, "divide remainder") && parameter == 1);
  return small ? between(1, bits / 2 - 1) : between(bits - 4, bits - 3);
}

void addOperators(std::vector<Operation>& all) {
  struct Operator {
    const char *name, *symbol;
    size_t arity;
    bool takesFloats;
  };
  constexpr std::array<Operator, 11> kOperators{{{"add", "+", 2, true},
                                                 {"subtract", "-", 2, true},
                                                 {"multiply", "*", 2, true},
                                                 {"divide", "/", 2, true},
                                                 {"negate", "-", 1, true},
                                                 {"remainder", "%", 2, false},
                                                 {"and", "&", 2, false},
                                                 {"or", "|", 2, false},
                                                 {"xor", "^", 2, false},
                                                 {"shift_left", "<<", 2, false},
                                                 {"shift_right", ">>", 2, false}}};
  using enum Scalar;
  for (const Operator& each : kOperators) {
    for (const Scalar scalar : {I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64}) {
      if (isFloat(scalar) && !each.takesFloats) continue;
      for (const uint8_t lanes : {1, 2, 3, 4, 8, 16}) {
        const ValueType type{scalar, lanes};
        all.push_back({each.name, {type, std::vector(each.arity, type)}, nullptr, each.symbol});
      }
    }
  }
}

}  // namespace

bool isOneOf(const std::string& name, const std::string& globs) {
  const std::vector<std::string> words = text::split(globs, " ");
  return std::any_of(words.begin(), words.end(),
                     [&](const std::string& glob) { return fnmatch(glob.c_str(), name.c_str(), 0) == 0; });
}

std::string Operation::overload() const { return templates::overloadName(signature.parameters); }

std::vector<std::string> Operation::features() const {
  std::set<std::string> all;
  std::vector<ValueType> types = signature.parameters;
  types.push_back(signature.result);
  for (const ValueType type : types) {
    if (type.scalar == Scalar::F16) all.insert("cl_khr_fp16");
    if (type.scalar == Scalar::F64) all.insert("cl_khr_fp64");
  }
  if (builtin != nullptr && !builtin->extension.empty()) all.insert(builtin->extension);
  if (builtin != nullptr && builtin->languageVersion >= 200) all.insert("CL2.0");
  return {all.begin(), all.end()};
}

std::string Operation::call(std::vector<std::string> arguments, const std::string& secondResult) const {
  if (builtin == nullptr)
    return arguments.size() == 1 ? symbol + arguments[0] : text::join(arguments, " " + symbol + " ");
  if (signature.secondResult) arguments.push_back("&" + secondResult);
  return name + "(" + text::join(arguments, ", ") + ")";
}

bool Operation::feedsItself() const { return flopsPerLane() > 0; }

bool Operation::isCheap() const {
  if (!isFloat(signature.result.scalar) && name != "ilogb") return !isOneOf(name, "divide remainder");
  return feedsItself() ||
         isOneOf(name,
                 "negate fabs copysign fmax fmin max min clamp step sign mix degrees radians "
                 "floor ceil trunc rint dot cross");
}

double Operation::flopsPerLane() const {
  if (!isFloat(signature.result.scalar)) return 0;
  return isOneOf(name, "mad fma") ? 2 : isOneOf(name, "add subtract multiply") ? 1 : 0;
}

std::string Operation::inputsOf(size_t parameter) const {
  const Scalar scalar = signature.parameters[parameter].scalar;
  if (!isFloat(scalar)) return "range=" + integerDomain(name, parameter, bitsOf(scalar));
  const auto matches = [&](const Domain& domain) { return isOneOf(name, domain.names); };
  return std::string("range=") +
         std::find_if(kFloatDomains.begin(), kFloatDomains.end(), matches)->parameters.at(parameter);
}

std::vector<Operation> allOperations() {
  std::vector<Operation> all;
  addOperators(all);
  for (const builtins::Builtin& named : builtins::allBuiltins()) {
    for (const builtins::Signature& signature : named.signatures()) {
      const builtins::Builtin& builtin = builtins::declarationOf(named, signature);
      if (builtin.section <= builtins::Section::Geometric) all.push_back({builtin.name, signature, &builtin});
    }
  }
  return all;
}

}  // namespace clv::bench
