// What a template can say between `${` and `}`.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "reference/builtins/builtin.h"

namespace clv::templates {

// A stack: a loop pushes its variables and its features, and later unwinds to where it began.
class Variables {
 public:
  Variables();

  void bind(const std::string& name, std::string value);
  // For a value that is dear, and that most runs never ask for.
  void bindLazily(const std::string& name, std::function<std::string()> compute);
  void require(const std::string& feature);

  size_t depth() const { return entries_.size(); }
  void unwindTo(size_t depth) { entries_.resize(depth); }

  bool has(std::string_view name) const;
  std::string valueOf(std::string_view name) const;
  // Replaces each `${NAME}`, `${NAME.PROPERTY}` and `${ARITHMETIC}`. Throws std::invalid_argument.
  std::string substitute(std::string_view text) const;
  // Those required, and those of each half or double type that is the value of a variable.
  std::set<std::string> features() const;
  // By name, apart from the lazy ones.
  std::map<std::string, std::string> values() const;

 private:
  struct Binding {
    std::string name;  // empty for a feature
    std::string value;
    std::function<std::string()> compute;
  };
  std::string valueWithProperty(std::string_view word) const;

  std::vector<Binding> entries_;
};

// The parameter types without repeats: `float4` for hypot, `float4_int` for one of ldexp's.
std::string overloadName(std::vector<ValueType> parameters);

// How the ids of a section's cases start.
std::string folderOf(builtins::Section section);

// Calls `visit` with the variables of each overload of `family` bound: "builtins" or "collectives".
void forEachOverload(std::string_view family, Variables& variables, const std::function<void()>& visit);

}  // namespace clv::templates
