#include "runner/tools/bench/chain_kernel.h"

#include <fmt/core.h>

#include <algorithm>

#include "runner/base/text.h"

namespace clv::bench {
namespace {

constexpr uint64_t kGaugedValues = 2048, kOtherValues = 256;
// Enough for a compiler's vectorised loop to run.
constexpr unsigned kRoundsToShowReordering = 37;

std::string unsignedName(ValueType type) { return nameOf({unsignedOfBits(bitsOf(type.scalar)), type.lanes}); }

// Throughout, `zero` is an argument, so the compiler cannot know what the reference does: that all chains
// start alike, and that each link leads back to the start.
class ChainWriter {
 public:
  ChainWriter(const Operation& operation, ChainShape shape)
      : operation_(operation),
        shape_(shape),
        parameters_(operation.signature.parameters),
        result_(operation.signature.result),
        second_(operation.signature.secondResult),
        widest_(std::max_element(parameters_.begin(), parameters_.end(),
                                 [](ValueType a, ValueType b) { return a.lanes < b.lanes; }) -
                parameters_.begin()) {}

  std::string source() const { return requirements() + launches() + signature() + start() + loop() + end(); }

 private:
  std::string requirements() const {
    std::string text;
    for (const std::string& feature : operation_.features()) {
      text += fmt::format("// clverdict: requires {}\n", feature);
      if (feature.starts_with("cl_khr_fp"))
        text += fmt::format("#pragma OPENCL EXTENSION {} : enable\n", feature);
    }
    return text;
  }

  // Whole numbers that come back exactly: 128 - x, 128 - (x + 3), x * 2 * 0.5.
  std::string cyclingInputsOf(size_t parameter) const {
    if (parameter == 0) return "whole=4,100";
    if (parameters_.size() == 3) return parameter == 1 ? "values=-1" : "values=128";
    return operation_.name == "multiply" ? "values=2" : operation_.name == "add" ? "values=3" : "values=128";
  }

  std::string inputsOf(size_t parameter, bool isTimed) const {
    if (isTimed && operation_.feedsItself()) return cyclingInputsOf(parameter);
    const bool isHalvedAgain = needsUndoing() && operation_.name == "multiply" && parameter == 1;
    return isHalvedAgain ? "range=1.96875,2.03125" : operation_.inputsOf(parameter);
  }

  bool needsUndoing() const { return operation_.feedsItself() && isOneOf(operation_.name, "add multiply"); }

  std::string launch(uint64_t workItems, bool isTimed) const {
    std::string text = fmt::format("// clverdict: launch global={} local={}\n", workItems, shape_.group);
    const auto add = [&](const std::string& name, const std::string& contents) {
      text += fmt::format("// clverdict: arg {} {}\n", name, contents);
    };
    for (size_t i = 0; i < parameters_.size(); ++i) add(fmt::format("x{}", i), inputsOf(i, isTimed));
    if (needsUndoing()) add("undo", operation_.name == "multiply" ? "values=0.5" : "values=128");
    add("inputs", fmt::format("values={}", workItems));
    add("zero", "values=0");
    add("rounds", fmt::format("values={}", isTimed ? 2 : needsUndoing() ? kRoundsToShowReordering : 1));
    return text;
  }

  std::string launches() const {
    const uint64_t values = isFloat(result_.scalar) && !operation_.isCheap() ? kGaugedValues : kOtherValues;
    const uint64_t groups = std::max<uint64_t>(values / parameters_[widest_].lanes / shape_.group, 1);
    return launch(shape_.group, true) + launch(groups * shape_.group, false);
  }

  std::string signature() const {
    std::string text = fmt::format("kernel void {}(global {}* last, global {}* out", kChainKernel,
                                   nameOf(parameters_[widest_]), nameOf(result_));
    if (second_) text += fmt::format(", global {}* second", nameOf(*second_));
    for (size_t i = 0; i < parameters_.size(); ++i)
      text += fmt::format(", global const {}* x{}", nameOf(parameters_[i]), i);
    return text + fmt::format(",\n    {}uint inputs, uint zero, uint rounds) {{\n",
                              needsUndoing() ? "float undo, " : "");
  }

  // An operand that stood still would let the compiler move its part of a long computation out of the loop.
  bool isLinked(size_t parameter) const { return parameter == widest_ || !operation_.isCheap(); }

  // One instruction, where the result is an integer that is known beforehand and the two cannot merge.
  bool linksByOffset() const {
    const bool isIdentity = operation_.name == "abs" && !isSignedInt(parameters_[0].scalar);
    return !isFloat(result_.scalar) && !isFloat(parameters_[0].scalar) && !isIdentity;
  }
  // Steps of these and of `^` would merge, so an addition links them.
  bool isBitwise() const { return isOneOf(operation_.name, "and or xor bit_reverse bitfield_*"); }

  static std::string seed(size_t parameter) { return fmt::format("seed{}", parameter); }
  std::string operand(unsigned chain, size_t parameter) const {
    return isLinked(parameter) ? fmt::format("c{}x{}", chain, parameter) : seed(parameter);
  }

  // The result, or its first lane for a scalar parameter.
  std::pair<std::string, ValueType> resultFor(ValueType parameter) const {
    if (parameter.lanes == 1 && result_.lanes > 1) return {"r.s0", {result_.scalar, 1}};
    return {"r", result_};
  }

  // The result's bits, in the parameter's unsigned type. The shift keeps all of a wider one alive.
  std::string bitsFor(ValueType parameter) const {
    const auto [value, type] = resultFor(parameter);
    std::string bits = fmt::format("as_{}({})", unsignedName(type), value);
    if (bitsOf(type.scalar) > bitsOf(parameter.scalar) && !isFloat(type.scalar)) bits += " >> zero";
    return fmt::format("({})convert_{}({})", unsignedName(parameter),
                       unsignedName({parameter.scalar, type.lanes}), bits);
  }

  std::string link(size_t index) const {
    const ValueType parameter = parameters_[index];
    if (isFloat(parameter.scalar)) {
      const auto [value, type] = resultFor(parameter);
      const std::string converted =
          isFloat(type.scalar) ? value
                               : fmt::format("convert_{}({})", nameOf({parameter.scalar, type.lanes}), value);
      return fmt::format("{} * nought + {}", converted, seed(index));
    }
    const std::string bits = unsignedName(parameter);
    const std::string joined =
        linksByOffset() ? fmt::format("{} {} offset{}", bitsFor(parameter), isBitwise() ? "+" : "^", index)
                        : fmt::format("({} & ({})zero) + as_{}({})", bitsFor(parameter),
                                      unsignedName({parameter.scalar, 1}), bits, seed(index));
    return fmt::format("as_{}(({})({}))", nameOf(parameter), bits, joined);
  }

  std::string start() const {
    std::string text = "  size_t id = get_global_id(0);\n  uint i = (uint)id % inputs;\n";
    // The first call has copies of its own, so that nothing is known of how its result fits the others.
    std::vector<std::string> copies;
    for (size_t i = 0; i < parameters_.size(); ++i) {
      const auto input = [&](unsigned copy) { return fmt::format("x{}[i + {} * zero]", i, copy); };
      text += fmt::format("  const {} {} = x{}[i];\n", nameOf(parameters_[i]), seed(i), i);
      for (unsigned chain = 0; chain < shape_.chains && isLinked(i); ++chain)
        text += fmt::format("  {} {} = {};\n", nameOf(parameters_[i]), operand(chain, i), input(chain + 1));
      copies.push_back(input(shape_.chains + 1));
    }
    if (second_) text += fmt::format("  {} stored;\n", nameOf(*second_));
    const bool callsFirst = operation_.feedsItself() || linksByOffset();
    text += fmt::format("  {} result{};\n", nameOf(result_),
                        callsFirst ? " = " + operation_.call(copies, "") : "");
    if (operation_.feedsItself()) return text;
    if (isFloat(parameters_[0].scalar))
      text += fmt::format("  const {} nought = zero;\n", nameOf(parameters_[0].scalar));
    if (!linksByOffset()) return text;
    text += fmt::format("  const {} r = result;\n", nameOf(result_));
    for (size_t i = 0; i < parameters_.size(); ++i) {
      if (!isLinked(i)) continue;
      text += fmt::format("  const {0} offset{1} = as_{0}({2}) {3} {4};\n", unsignedName(parameters_[i]), i,
                          seed(i), isBitwise() ? "-" : "^", bitsFor(parameters_[i]));
    }
    return text;
  }

  // A plain running sum is what some compilers split into several, though they must not.
  std::string fedBack(std::vector<std::string> operands, unsigned number) const {
    // Operands of their own for each lane would cost a CPU its registers, and a GPU conflicts among them.
    for (size_t i = 1; i < operands.size() && result_.lanes > 1; ++i)
      operands[i] = fmt::format("({})({}.s0)", nameOf(result_), operands[i]);
    if (operation_.name == "subtract") std::swap(operands[0], operands[1]);
    if (!needsUndoing() || number % 2 == 0) return operation_.call(operands, "");
    return fmt::format("({})undo {} {}", nameOf(result_.scalar), operation_.name == "add" ? "-" : "*",
                       operands[0]);
  }

  std::string step(unsigned chain, unsigned number) const {
    std::vector<std::string> operands;
    for (size_t i = 0; i < parameters_.size(); ++i) operands.push_back(operand(chain, i));
    if (operation_.feedsItself())
      return fmt::format("    {} = {};\n", operands[0], fedBack(operands, number));
    const std::string call = operation_.call(operands, "s");

    std::string text = "    {";
    if (second_) text += fmt::format(" {} s;", nameOf(*second_));
    text += fmt::format(" {} r = {};", nameOf(result_), call);
    if (chain == 0 && number + 1 == shape_.stepsPerRound)
      text += second_ ? " result = r; stored = s;" : " result = r;";
    if (second_) text += fmt::format(" r += convert_{}(s);", nameOf(result_));
    for (size_t i = 0; i < parameters_.size(); ++i) {
      if (isLinked(i)) text += fmt::format(" {} = {};", operands[i], link(i));
    }
    return text + " }\n";
  }

  std::string loop() const {
    std::string text = "  do {\n";
    for (unsigned number = 0; number < shape_.stepsPerRound; ++number) {
      for (unsigned chain = 0; chain < shape_.chains; ++chain) text += step(chain, number);
    }
    return text + "  } while (--rounds != 0);\n";
  }

  std::string end() const {
    const ValueType type = parameters_[widest_];
    const std::string bits = unsignedName(type);
    std::vector<std::string> terms;
    for (unsigned chain = 0; chain < shape_.chains; ++chain) {
      const std::string value = operand(chain, widest_);
      terms.push_back(isFloat(type.scalar) ? value : fmt::format("as_{}({})", bits, value));
    }
    const std::string sum = text::join(terms, " + ");
    return fmt::format("  last[id] = {};\n  out[id] = result;\n{}}}\n",
                       isFloat(type.scalar) ? sum : fmt::format("as_{}(({})({}))", nameOf(type), bits, sum),
                       second_ ? "  second[id] = stored;\n" : "");
  }

  const Operation& operation_;
  ChainShape shape_;
  const std::vector<ValueType>& parameters_;
  ValueType result_;
  std::optional<ValueType> second_;
  size_t widest_;  // the first parameter with the most lanes
};

}  // namespace

std::string chainSource(const Operation& operation, ChainShape shape) {
  return ChainWriter(operation, shape).source();
}

}  // namespace clv::bench
