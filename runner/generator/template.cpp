#include "runner/generator/template.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <fstream>
#include <span>
#include <stdexcept>

#include "runner/generator/variables.h"
#include "runner/launch/directives.h"

namespace clv::generator {
namespace {

struct Line {
  size_t number = 0;
  std::vector<std::string> conditions;  // of each `%when` in front
  std::string verb;                     // empty for a line of source
  std::string text;

  bool belongsToSource() const { return verb.empty() || verb == "let"; }
};

// Removes the first word, and the blanks after it.
std::string takeWord(std::string& text) {
  std::string word = text.substr(0, text.find(' '));
  text.erase(0, text.find_first_not_of(' ', word.size()));
  return word;
}

Line parseLine(size_t number, std::string text) {
  Line line{.number = number};
  while (text.starts_with('%')) {
    line.verb = takeWord(text).substr(1);
    const size_t colon = text.find(": ");
    if (line.verb != "when" || colon == std::string::npos) break;
    line.conditions.push_back(text.substr(0, colon));
    line.verb.clear();
    text.erase(0, text.find_first_not_of(' ', colon + 1));
    if (!text.starts_with('%') && !text.starts_with("//")) text.insert(0, "  ");
  }
  line.text = std::move(text);
  return line;
}

std::vector<Line> parseLines(std::string_view text) {
  std::vector<Line> lines;
  std::string pending;
  for (size_t number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (!pending.empty()) line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
    pending += line;
    if (pending.ends_with('\\')) {
      pending.pop_back();
      continue;
    }
    if (!pending.empty() && !pending.starts_with("%#")) lines.push_back(parseLine(number, pending));
    pending.clear();
  }
  return lines;
}

// Only these extensions need a pragma, and a compiler may warn of one for the others.
std::string preambleFor(const std::set<std::string>& features) {
  if (features.empty()) return "";
  std::string text = fmt::format("// clverdict: requires {}\n", fmt::join(features, " "));
  for (const std::string& feature : features) {
    const bool needsPragma = feature.starts_with("cl_khr_fp") || feature.ends_with("_atomics") ||
                             feature == "cl_khr_3d_image_writes";
    if (needsPragma) text += fmt::format("#pragma OPENCL EXTENSION {} : enable\n", feature);
  }
  return text;
}

class Expander {
 public:
  explicit Expander(const Wanted& wanted) : wanted_(wanted) {}

  std::vector<Case> expandAll(const std::vector<Line>& lines, const std::string& path) {
    try {
      for (auto first = lines.begin(); first != lines.end(); ++first) {
        number_ = first->number;
        if (first->verb == "define") {
          let(first->text);
          continue;
        }
        const auto end =
            std::find_if(first, lines.end(), [](const Line& line) { return line.verb == "end"; });
        if (end == lines.end()) throw std::invalid_argument("this block has no %end");
        run({first, end});
        first = end;
      }
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(fmt::format("{}:{}: {}", path, number_, error.what()));
    }
    return std::move(cases_);
  }

 private:
  using Lines = std::span<const Line>;

  // Each line acts on all that follow it.
  void run(Lines lines) {
    const size_t depth = variables_.depth();
    for (size_t i = 0; i < lines.size(); ++i) {
      if (applies(lines[i]) && !step(lines[i], lines.subspan(i + 1))) break;
    }
    variables_.unwindTo(depth);
  }

  // Returns whether to go on with `rest`.
  bool step(const Line& line, Lines rest) {
    if (line.verb == "only") return holds(line.text);
    if (line.verb == "for") {
      loop(line.text, rest);
      return false;
    }
    if (line.verb == "overloads") {
      forEachOverload(line.text, variables_, [&] { run(rest); });
      return false;
    }
    if (line.verb == "let") {
      let(line.text);
    } else if (line.verb == "requires") {
      for (const std::string& feature : wordsOf(line.text)) variables_.require(feature);
    } else if (line.verb == "case") {
      addCase(line.text, rest);
    } else {
      throw std::invalid_argument(fmt::format("%{} is out of place", line.verb));
    }
    return true;
  }

  bool applies(const Line& line) {
    number_ = line.number;
    return !line.verb.empty() && conditionsHold(line);
  }

  bool conditionsHold(const Line& line) const {
    return std::all_of(line.conditions.begin(), line.conditions.end(),
                       [&](const std::string& text) { return holds(text); });
  }

  std::vector<std::string> wordsOf(const std::string& text) const {
    return launch::splitWords(variables_.substitute(text));
  }

  bool holds(const std::string& condition) const {
    const std::vector<std::string> words = wordsOf(condition);
    const bool negated = words.size() > 1 && words[1] == "not";
    const size_t in = negated ? 2 : 1;
    if (words.size() <= in || words[in] != "in")
      throw std::invalid_argument("a condition is WORD [not] in GLOB...");
    const auto matches = [&](const std::string& glob) {
      return fnmatch(glob.c_str(), words[0].c_str(), 0) == 0;
    };
    return std::any_of(words.begin() + in + 1, words.end(), matches) != negated;
  }

  void let(std::string text) {
    const std::string name = takeWord(text);
    variables_.bind(name, variables_.substitute(text));
  }

  void loop(const std::string& header, Lines body) {
    const std::vector<std::string> words = wordsOf(header);
    const size_t names = std::find(words.begin(), words.end(), "in") - words.begin();
    if (names == 0 || names == words.size() || (words.size() - names - 1) % names != 0) {
      throw std::invalid_argument("write %for NAME... in VALUE..., with a value for each name in each round");
    }
    const size_t depth = variables_.depth();
    for (size_t first = names + 1; first < words.size(); first += names) {
      for (size_t i = 0; i < names; ++i) variables_.bind(words[i], words[first + i]);
      run(body);
      variables_.unwindTo(depth);
    }
  }

  void addCase(const std::string& id, Lines rest) {
    Case made{.id = variables_.substitute(id), .features = variables_.features()};
    if (wanted_(made.id)) {
      const size_t depth = variables_.depth();
      variables_.bind("kernel", made.kernel());
      made.source = preambleFor(made.features) + sourceOf(rest);
      variables_.unwindTo(depth);
    }
    cases_.push_back(std::move(made));
  }

  std::string sourceOf(Lines lines) {
    std::string source;
    for (const Line& line : lines) {
      if (!line.belongsToSource()) break;
      number_ = line.number;
      if (!conditionsHold(line)) continue;
      if (line.verb == "let") {
        let(line.text);
      } else {
        source += variables_.substitute(line.text) + '\n';
      }
    }
    return source;
  }

  const Wanted& wanted_;
  std::vector<Case> cases_;
  Variables variables_;
  size_t number_ = 0;  // of the line at work
};

}  // namespace

std::string Case::subject() const {
  const size_t start = id.find('/') + 1;
  return id.substr(start, id.find('.', start) - start);
}

std::string Case::kernel() const {
  std::string name = "test_" + id.substr(id.find('/') + 1);
  std::replace(name.begin(), name.end(), '.', '_');
  return name;
}

std::vector<Case> expand(const std::string& path, const Wanted& wanted) {
  std::ifstream stream(path);
  std::string text;
  if (!std::getline(stream, text, '\0')) throw std::invalid_argument(path + " is empty, or cannot be read");
  return expandText(text, path, wanted);
}

std::vector<Case> expandText(std::string_view text, const std::string& path, const Wanted& wanted) {
  return Expander(wanted).expandAll(parseLines(text), path);
}

}  // namespace clv::generator
