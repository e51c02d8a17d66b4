// The template language of the generated corpus, which docs/corpus.md describes.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clv::generator {

struct Case {
  std::string id;                  // `section/subject.variant`, where the subject is a builtin or an operator
  std::set<std::string> features;  // as the `requires` directive takes them
  std::string source;              // a whole program, with its directives; empty unless it was wanted
  std::map<std::string, std::string> variables;  // at the end of its source; empty unless they were kept

  std::string section() const { return id.substr(0, id.find('/')); }
  std::string subject() const;
  std::string kernel() const;
};

using Wanted = std::function<bool(const std::string& id)>;

enum class Keep : uint8_t { Source, SourceAndVariables };

// Every case of a template file. Throws std::invalid_argument, which names the file and the line.
std::vector<Case> expand(const std::string& path, const Wanted& wanted, Keep keep = Keep::Source);
std::vector<Case> expandText(std::string_view text, const std::string& path, const Wanted& wanted);

}  // namespace clv::generator
