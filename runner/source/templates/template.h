// The template language of the generated corpus, which docs/corpus.md describes.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clv::templates {

// What one run of a case does, for a benchmark's rate.
struct Work {
  double amount = 0;  // 0 if the template does not say
  std::string unit;
};

struct Instance {
  std::string id;                  // `section/subject.variant`, where the subject is a builtin or an operator
  std::set<std::string> features;  // as the `requires` directive takes them
  std::string source;              // a whole program, with its directives; empty unless it was wanted
  std::map<std::string, std::string> variables;  // at the end of its source; empty unless they were kept
  Work work;                                     // only if the source was wanted
  bool featured = false;

  std::string section() const { return id.substr(0, id.find('/')); }
  std::string subject() const;
  std::string kernel() const;
};

using Wanted = std::function<bool(const std::string& id)>;

enum class Keep : uint8_t { Source, SourceAndVariables };

// Every case of a template file. Throws std::invalid_argument, which names the file and the line.
std::vector<Instance> expand(const std::string& path, const Wanted& wanted, Keep keep = Keep::Source);
// The same with the `%large` lines at work. `${shrink}` lets a test try sizes that the reference can run.
std::vector<Instance> expandLarge(const std::string& path, const Wanted& wanted, Keep keep = Keep::Source,
                                  unsigned shrink = 1);
std::vector<Instance> expandText(std::string_view text, const std::string& path, const Wanted& wanted);

}  // namespace clv::templates
