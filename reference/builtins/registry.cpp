#include <algorithm>
#include <array>
#include <map>

#include "reference/builtins/builtin.h"
#include "reference/builtins/sections.h"

namespace clv::builtins {
namespace {

// Declarations that share a name differ in the type of their first parameter.
class Overloads {
 public:
  void add(Builtin declaration) { declarations_.push_back(std::move(declaration)); }

  const Builtin& taking(Scalar scalar) const { return declarations_[owners_[static_cast<size_t>(scalar)]]; }
  const Builtin& of(const Signature& signature) const { return taking(signature.parameters.front().scalar); }

  // The result refers to this object.
  Builtin merge() {
    Builtin merged = declarations_.front();
    if (declarations_.size() == 1) return merged;
    for (size_t i = 1; i < declarations_.size(); ++i) {
      const Builtin& declaration = declarations_[i];
      for (const Signature& signature : declaration.signatures()) {
        owners_[static_cast<size_t>(signature.parameters.front().scalar)] = i;
      }
      if (declaration.extension != merged.extension) merged.extension.clear();
      merged.languageVersion = std::min(merged.languageVersion, declaration.languageVersion);
    }
    merged.signatures = [this] {
      std::vector<Signature> all;
      for (const Builtin& declaration : declarations_) {
        for (Signature& signature : declaration.signatures()) all.push_back(std::move(signature));
      }
      return all;
    };
    merged.evaluate = [this](const Call& call) { of(call.signature).evaluate(call); };
    merged.hardInputs = [this](const Signature& signature) {
      return of(signature).hardInputs ? of(signature).hardInputs(signature) : std::vector<InputRow>{};
    };
    if (std::any_of(declarations_.begin(), declarations_.end(),
                    [](const Builtin& one) { return bool{one.accuracy}; })) {
      merged.accuracy = [this](Scalar scalar) {
        return taking(scalar).accuracy ? taking(scalar).accuracy(scalar) : "exact";
      };
    }
    return merged;
  }

 private:
  std::vector<Builtin> declarations_;
  std::array<size_t, static_cast<size_t>(Scalar::F64) + 1> owners_{};
};

struct Registry {
  std::map<std::string, Overloads, std::less<>> overloads;
  std::vector<Builtin> builtins;

  Registry() {
    using Declarations = std::vector<Builtin> (*)();
    for (const Declarations section : {mathBuiltins, integerBuiltins, commonBuiltins, geometricBuiltins,
                                       relationalBuiltins, conversionBuiltins, vectorBuiltins}) {
      for (Builtin& declaration : section()) {
        Overloads& sharingName = overloads[declaration.name];
        sharingName.add(std::move(declaration));
      }
    }
    for (auto& [name, sharingName] : overloads) builtins.push_back(sharingName.merge());
  }
};

const Registry& registry() {
  static const Registry kRegistry;
  return kRegistry;
}

}  // namespace

std::span<const Builtin> allBuiltins() { return registry().builtins; }

const Builtin* findBuiltin(std::string_view name) {
  const auto builtins = allBuiltins();
  const auto found = std::partition_point(builtins.begin(), builtins.end(),
                                          [&](const Builtin& one) { return one.name < name; });
  return found != builtins.end() && found->name == name ? &*found : nullptr;
}

const Builtin& declarationOf(const Builtin& builtin, const Signature& signature) {
  const auto found = registry().overloads.find(builtin.name);
  return found == registry().overloads.end() ? builtin : found->second.of(signature);
}

}  // namespace clv::builtins
