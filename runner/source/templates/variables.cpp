#include "runner/source/templates/variables.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "reference/builtins/builtin.h"
#include "reference/builtins/collective.h"
#include "reference/plan/directives.h"
#include "reference/search/builtin_inputs.h"
#include "runner/source/templates/arithmetic.h"
#include "runner/source/templates/operands.h"

namespace clv::templates {
namespace {

constexpr unsigned kGroupSize = 32, kLanesOfVectorCase = 1536;

// A scalar case takes every input row, and a vector case a sample.
std::string workItemsFor(const std::string& builtin, const std::vector<ValueType>& parameters) {
  unsigned lanes = 1;
  for (const ValueType type : parameters) lanes = std::max<unsigned>(lanes, type.lanes);
  if (lanes > 1) return std::to_string(kLanesOfVectorCase / lanes / kGroupSize * kGroupSize);
  const Content content{.mode = Content::Mode::Builtin, .builtin = builtin, .parameterTypes = parameters};
  return std::to_string(search::builtinInputCount(content, parameters[0].scalar));
}

std::string limitOf(Scalar scalar, bool greatest) {
  const uint64_t most = maskOf(bitsOf(scalar) - (isSignedInt(scalar) ? 1 : 0));
  if (greatest) return fmt::format("{}{}", most, isSignedInt(scalar) ? "" : "u");
  return isSignedInt(scalar) ? fmt::format("(-{} - 1)", most) : "0";
}

// As the words of a list, with `separator` between the operands of a call.
std::string wordsOf(const std::vector<Operands>& calls, std::string_view separator) {
  std::string words;
  for (const Operands& operands : calls) words += fmt::format("\"{}\" ", fmt::join(operands, separator));
  return words;
}

std::string propertyOf(ValueType type, std::string_view property) {
  const unsigned bits = bitsOf(type.scalar);
  std::string scalar(nameOf(type.scalar));
  if (property == "scalar") return scalar;
  if (property == "lanes") return std::to_string(type.lanes);
  if (property == "suffix") return type.lanes > 1 ? std::to_string(type.lanes) : "";
  if (property == "bits") return std::to_string(bits);
  if (property == "bytes") return std::to_string(bits / 8 * (type.lanes == 3 ? 4 : type.lanes));
  if (property == "signed") return nameOf({signedOfBits(bits), type.lanes});
  if (property == "unsigned") return nameOf({unsignedOfBits(bits), type.lanes});
  if (property == "truth") return type.lanes > 1 ? nameOf({signedOfBits(bits), type.lanes}) : "int";
  if (property == "min" || property == "max") return limitOf(type.scalar, property == "max");
  if (property == "vectors") return fmt::format("{0}2 {0}3 {0}4 {0}8 {0}16", scalar);
  if (property == "widths") return scalar + " " + propertyOf(type, "vectors");
  if (property == "items") return workItemsFor("", {type});
  if (property == "pairs") return workItemsFor("", {type, type});
  // Left and right operands for %each, made of constants and the variables `a` and `b`.
  if (property == "constant_pairs") return wordsOf(constantOperands(std::array{type, type}), "\" \"");
  if (property == "narrow_pairs") return wordsOf(narrowOperands(std::array{type, type}), "\" \"");
  throw std::invalid_argument(fmt::format("a type has no property `{}`", property));
}

std::string propertyOfEach(const std::string& types, std::string_view property) {
  std::vector<std::string> words = splitWords(types);
  for (std::string& word : words) {
    const auto type = valueTypeNamed(word);
    if (!type) throw std::invalid_argument(fmt::format("`{}` is not a type", word));
    word = propertyOf(*type, property);
  }
  return fmt::format("{}", fmt::join(words, " "));
}

// A shape is one to three sizes, such as `8x4`.
std::string propertyOfShape(std::string shape, std::string_view property) {
  const auto withSeparator = [&](char separator) {
    std::replace(shape.begin(), shape.end(), 'x', separator);
    return shape;
  };
  if (property == "list") return withSeparator(',');
  if (property == "size") {
    return std::to_string(
        evaluate(withSeparator('*'), [](std::string_view word) { return std::string(word); }));
  }
  if (property != "x" && property != "y" && property != "z")
    throw std::invalid_argument(fmt::format("a shape has no property `{}`", property));
  const std::vector<std::string> sizes = splitWords(withSeparator(' '));
  const size_t dimension = property[0] - 'x';
  return dimension < sizes.size() ? sizes[dimension] : "1";
}

const char* featureOf(Scalar scalar) {
  return scalar == Scalar::F16 ? "cl_khr_fp16" : scalar == Scalar::F64 ? "cl_khr_fp64" : "";
}

void bindSignature(Variables& variables, const builtins::Signature& signature) {
  const std::vector<ValueType>& parameters = signature.parameters;
  variables.bind("result", nameOf(signature.result));
  variables.bind("T", nameOf(parameters.empty() ? signature.result : parameters.front()));
  variables.bind("last", parameters.empty() ? "void" : nameOf(parameters.back()));
  variables.bind("arity", std::to_string(parameters.size()));
}

// `pattern` for each parameter, with its position as {0}, its type as {1} and its variable as {2}.
std::string forEachParameter(const builtins::Signature& signature, const std::string& pattern,
                             const char* separator) {
  std::string text;
  for (size_t i = 0; i < signature.parameters.size(); ++i) {
    text += (i > 0 ? separator : "") +
            fmt::format(fmt::runtime(pattern), i, nameOf(signature.parameters[i]), variableOf(i));
  }
  return text;
}

// The `_arguments` are lists for %each. They use the variables `a`, `b` and so on, which `loads` declares and
// `any_inputs` fills.
void bindKnownOperands(Variables& variables, const builtins::Builtin& builtin,
                       const builtins::Signature& signature) {
  variables.bindLazily("any_inputs", [&] {
    return forEachParameter(signature, "// clverdict: arg x{0} builtin=,0,{1}", "\n");
  });
  variables.bindLazily("loads", [&] { return forEachParameter(signature, "{1} {2} = x{0}[i + {0}];", " "); });
  variables.bindLazily("constant_arguments", [&] {
    return wordsOf(constantOperands(signature.parameters), ", ") +
           wordsOf(foldedOperands(builtin, signature), ", ");
  });
  variables.bindLazily("narrow_arguments",
                       [&] { return wordsOf(narrowOperands(signature.parameters), ", "); });
}

void bindBuiltin(Variables& variables, const builtins::Builtin& named, const builtins::Signature& signature) {
  const builtins::Builtin& builtin = builtins::declarationOf(named, signature);
  variables.bind("name", builtin.name);
  variables.bind("section", folderOf(builtin.section));
  variables.bind("second", signature.secondResult ? nameOf(*signature.secondResult) : "void");
  variables.bind("overload", overloadName(signature.parameters));
  bindSignature(variables, signature);
  variables.require(builtin.extension);
  if (builtin.languageVersion >= 200) variables.require("CL2.0");

  bindKnownOperands(variables, builtin, signature);
  variables.bindLazily("items", [&] { return workItemsFor(builtin.name, signature.parameters); });
  variables.bindLazily("parameters",
                       [&] { return forEachParameter(signature, "global const {1}* x{0}", ", "); });
  variables.bindLazily("arguments", [&] { return forEachParameter(signature, "x{0}[i]", ", "); });
  variables.bindLazily("inputs", [&] {
    const std::string types = forEachParameter(signature, "{1}", ",");
    return forEachParameter(signature, "// clverdict: arg x{0} builtin=" + builtin.name + ",{0}," + types,
                            "\n");
  });
}

void bindCollective(Variables& variables, const builtins::Collective& collective,
                    const builtins::Signature& signature) {
  variables.bind("name", collective.name);
  variables.bind("section", collective.scope == builtins::Scope::SubGroup ? "sub_group" : "work_group");
  variables.bind("attendance", collective.needsEveryMember ? "full" : "partial");
  bindSignature(variables, signature);
  variables.require(builtins::extensionOf(collective, signature));
}

template <typename Declaration, typename Bind>
void visitAll(std::span<const Declaration> declarations, Bind bind, Variables& variables,
              const std::function<void()>& visit) {
  const size_t depth = variables.depth();
  for (const Declaration& declaration : declarations) {
    for (const builtins::Signature& signature : declaration.signatures()) {
      bind(variables, declaration, signature);
      visit();
      variables.unwindTo(depth);
    }
  }
}

}  // namespace

Variables::Variables() {
  bind("signed", "char short int long");
  bind("unsigned", "uchar ushort uint ulong");
  bind("integers", "char uchar short ushort int uint long ulong");
  bind("floats", "half float double");
  bind("scalars", substitute("${integers} ${floats}"));
}

void Variables::bind(const std::string& name, std::string value) {
  entries_.push_back({name, std::move(value)});
}

void Variables::bindLazily(const std::string& name, std::function<std::string()> compute) {
  entries_.push_back({.name = name, .compute = std::move(compute)});
}

void Variables::require(const std::string& feature) { bind("", feature); }

bool Variables::has(std::string_view name) const {
  return !name.empty() && std::ranges::find(entries_, name, &Binding::name) != entries_.end();
}

std::string Variables::valueOf(std::string_view name) const {
  for (auto entry = entries_.rbegin(); entry != entries_.rend() && !name.empty(); ++entry) {
    if (entry->name == name) return entry->compute ? entry->compute() : entry->value;
  }
  if (valueTypeNamed(name)) return std::string(name);
  throw std::invalid_argument(fmt::format("there is no variable `{}`", name));
}

std::string Variables::valueWithProperty(std::string_view word) const {
  const size_t dot = word.find('.');
  std::string value = valueOf(word.substr(0, dot));
  if (dot == std::string_view::npos) return value;
  const bool isShape = value.find_first_of("123456789") == 0;
  return isShape ? propertyOfShape(value, word.substr(dot + 1)) : propertyOfEach(value, word.substr(dot + 1));
}

std::string Variables::substitute(std::string_view text) const {
  std::string result;
  for (size_t start = text.find("${"); start != std::string_view::npos; start = text.find("${")) {
    const size_t end = text.find('}', start);
    if (end == std::string_view::npos) throw std::invalid_argument("a `${` is not closed");
    const std::string_view expression = text.substr(start + 2, end - start - 2);
    const auto lookUp = [this](std::string_view word) { return valueWithProperty(word); };
    result += text.substr(0, start);
    result += isOneWord(expression) ? lookUp(expression) : std::to_string(evaluate(expression, lookUp));
    text.remove_prefix(end + 1);
  }
  return result += text;
}

std::set<std::string> Variables::features() const {
  std::set<std::string> all;
  for (const Binding& entry : entries_) {
    if (entry.name.empty()) {
      all.insert(entry.value);
    } else if (const auto type = valueTypeNamed(entry.value)) {
      all.insert(featureOf(type->scalar));
    }
  }
  all.erase("");
  return all;
}

std::map<std::string, std::string> Variables::values() const {
  std::map<std::string, std::string> all;
  for (const Binding& entry : entries_) {
    if (!entry.name.empty() && !entry.compute) all[entry.name] = entry.value;
  }
  return all;
}

std::string overloadName(std::vector<ValueType> parameters) {
  parameters.erase(std::unique(parameters.begin(), parameters.end()), parameters.end());
  std::string name;
  for (const ValueType type : parameters) name += (name.empty() ? "" : "_") + nameOf(type);
  return name;
}

std::string folderOf(builtins::Section section) {
  constexpr std::array kFolders{"math",       "integer",    "common", "geometric",
                                "relational", "conversion", "vector"};
  return kFolders.at(static_cast<size_t>(section));
}

void forEachOverload(std::string_view family, Variables& variables, const std::function<void()>& visit) {
  if (family == "builtins") {
    visitAll(builtins::allBuiltins(), bindBuiltin, variables, visit);
  } else if (family == "collectives") {
    visitAll(builtins::allCollectives(), bindCollective, variables, visit);
  } else {
    throw std::invalid_argument("write %overloads builtins, or %overloads collectives");
  }
}

}  // namespace clv::templates
