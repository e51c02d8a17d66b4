#include "runner/source/templates/template.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <optional>
#include <span>
#include <stdexcept>

#include "reference/plan/directives.h"
#include "runner/source/templates/variables.h"

namespace clv::templates {
namespace {

constexpr unsigned kMostUses = 200;
// The variable that holds the text of `%work`.
constexpr const char* kWorkVariable = "%work";

struct Line {
  const std::string* path = nullptr;
  size_t number = 0;
  std::vector<std::string> conditions;  // of each `%when` in front
  std::string each;                     // the header of an `%each` in front
  std::string verb;                     // empty for a line of source
  std::string text;

  bool binds() const { return verb == "let" || verb == "large" || verb == "work"; }
  bool belongsToSource() const { return verb.empty() || binds() || verb == "use"; }
};

// Removes the first word, and the blanks after it.
std::string takeWord(std::string& text) {
  std::string word = text.substr(0, text.find(' '));
  text.erase(0, text.find_first_not_of(' ', word.size()));
  return word;
}

Line parseLine(const std::string& path, size_t number, std::string text) {
  Line line{.path = &path, .number = number};
  while (text.starts_with('%')) {
    line.verb = takeWord(text).substr(1);
    const size_t colon = text.find(": ");
    if ((line.verb != "when" && line.verb != "each") || colon == std::string::npos) break;
    std::string header = text.substr(0, colon);
    text.erase(0, text.find_first_not_of(' ', colon + 1));
    if (line.verb == "when") {
      line.conditions.push_back(std::move(header));
    } else if (text.starts_with('%')) {
      break;  // it is out of place, since only a line of source can be repeated
    } else {
      line.each = std::move(header);
    }
    line.verb.clear();
    if (!text.starts_with('%') && !text.starts_with("//")) text.insert(0, "  ");
  }
  line.text = std::move(text);
  return line;
}

std::vector<Line> parseLines(std::string_view text, const std::string& path) {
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
    if (!pending.empty() && !pending.starts_with("%#")) lines.push_back(parseLine(path, number, pending));
    pending.clear();
  }
  return lines;
}

// Only these extensions need a pragma, and a compiler may warn of one for the others.
std::string preambleFor(const std::set<std::string>& features) {
  if (features.empty()) return "";
  std::string text = fmt::format("// clverdict: requires {}\n", fmt::join(features, " "));
  for (const std::string& feature : features) {
    const bool needsPragma = feature.starts_with("cl_khr_fp") ||
                             (feature.starts_with("cl_khr_") && feature.ends_with("_atomics")) ||
                             feature == "cl_khr_3d_image_writes";
    if (needsPragma) text += fmt::format("#pragma OPENCL EXTENSION {} : enable\n", feature);
  }
  return text;
}

std::string textOfFile(const std::string& path) {
  std::ifstream stream(path);
  std::string text;
  if (!std::getline(stream, text, '\0')) throw std::invalid_argument(path + " is empty, or cannot be read");
  return text;
}

Work parseWork(const std::string& text) {
  std::vector<std::string> words = splitWords(text);
  Work work{1, words.size() < 2 ? "" : words.back()};
  if (work.unit != "elements" && work.unit != "bytes" && work.unit != "operations")
    throw std::invalid_argument(
        "write %work FACTOR... UNIT, where the unit is elements, bytes or operations");
  words.pop_back();
  for (const std::string& word : words) {
    double factor = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), factor);
    work.amount *= factor;
    if (error != std::errc() || end != word.data() + word.size() || factor <= 0 ||
        !std::isfinite(work.amount))
      throw std::invalid_argument(fmt::format("`{}` is not a positive number that %work can take", word));
  }
  return work;
}

class Expander {
 public:
  // With `shrink`, this is the large expansion.
  Expander(const Wanted& wanted, Keep keep, std::optional<unsigned> shrink = std::nullopt)
      : wanted_(wanted), keep_(keep), isLarge_(shrink.has_value()) {
    variables_.bind(kWorkVariable, "");
    if (shrink) variables_.bind("shrink", std::to_string(*shrink));
  }

  std::vector<Instance> expandAll(std::string_view text, const std::string& path) {
    try {
      expandFile(text, path);
      markFeatured();
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(fmt::format("{}:{}: {}", *atWork_->path, atWork_->number, error.what()));
    }
    return std::move(cases_);
  }

 private:
  using Block = std::vector<const Line*>;
  using Lines = std::span<const Line* const>;

  void expandFile(std::string_view text, const std::string& path) {
    const auto file = files_.try_emplace(path).first;
    const std::vector<Line>& lines = file->second = parseLines(text, file->first);
    for (auto line = lines.begin(); line != lines.end(); ++line) {
      atWork_ = &*line;
      if (line->verb == "define") {
        let(line->text);
      } else if (line->verb == "large" && line->conditions.empty()) {
        bind(*line);
      } else if (line->verb == "featured") {
        for (std::string& glob : wordsOf(line->text)) featured_.emplace_back(&*line, std::move(glob));
      } else if (line->verb == "include") {
        include(line->text, path);
      } else {
        Block block;
        for (; line != lines.end() && line->verb != "end"; ++line) block.push_back(&*line);
        if (line == lines.end()) throw std::invalid_argument("this block has no %end");
        if (atWork_->verb == "snippet") {
          snippets_[atWork_->text].assign(block.begin() + 1, block.end());
        } else {
          run(block);
        }
      }
    }
  }

  void markFeatured() {
    for (const auto& [line, glob] : featured_) {
      atWork_ = line;
      bool found = false;
      for (Instance& one : cases_) {
        if (fnmatch(glob.c_str(), one.id.c_str(), 0) == 0) one.featured = found = true;
      }
      if (!found) throw std::invalid_argument(fmt::format("no case has the id `{}`", glob));
    }
  }

  // A stranger's template must not be able to quote any file of the machine.
  void include(const std::string& name, const std::string& from) {
    if (!name.ends_with(".clinc") || name.find('/') != std::string::npos)
      throw std::invalid_argument("%include takes the name of a .clinc file in the same folder");
    const std::string path = from.substr(0, from.rfind('/') + 1) + name;
    if (!files_.contains(path)) expandFile(textOfFile(path), path);
  }

  // The lines of a snippet, and then `rest`.
  Block spliced(const std::string& name, Lines rest, unsigned& uses) const {
    const std::string chosen = variables_.substitute(name);
    const auto snippet = snippets_.find(chosen);
    if (snippet == snippets_.end())
      throw std::invalid_argument(fmt::format("there is no snippet `{}`", chosen));
    if (++uses > kMostUses) throw std::invalid_argument("too many snippets are used; does one use itself?");
    Block block = snippet->second;
    block.insert(block.end(), rest.begin(), rest.end());
    return block;
  }

  // Each line acts on all that follow it.
  void run(Lines lines) {
    const size_t depth = variables_.depth();
    for (size_t i = 0; i < lines.size(); ++i) {
      if (applies(*lines[i]) && !step(*lines[i], lines.subspan(i + 1))) break;
    }
    variables_.unwindTo(depth);
  }

  // Returns whether to go on with `rest`.
  bool step(const Line& line, Lines rest) {
    if (line.verb == "only") return holds(line.text);
    if (line.verb == "for") {
      loop(line.text, [&] { run(rest); });
      return false;
    }
    if (line.verb == "overloads") {
      forEachOverload(line.text, variables_, [&] { run(rest); });
      return false;
    }
    if (line.verb == "use") {
      run(spliced(line.text, rest, uses_));
      --uses_;
      return false;
    }
    if (line.binds()) {
      bind(line);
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
    atWork_ = &line;
    return !line.verb.empty() && conditionsHold(line);
  }

  bool conditionsHold(const Line& line) const {
    return std::all_of(line.conditions.begin(), line.conditions.end(),
                       [&](const std::string& text) { return holds(text); });
  }

  std::vector<std::string> wordsOf(const std::string& text) const {
    return splitWords(variables_.substitute(text));
  }

  bool holds(const std::string& condition) const {
    const std::vector<std::string> words = wordsOf(condition);
    const bool negated = words.size() > 1 && words[1] == "not";
    const size_t in = negated ? 2 : 1;
    if (words.size() <= in || words[in] != "in")
      throw std::invalid_argument("a condition is WORD [not] in GLOB...");
    if (condition.find("${") == std::string::npos && variables_.has(words[0]))
      throw std::invalid_argument(fmt::format("write ${{{0}}} for the value of `{0}`", words[0]));
    const auto matches = [&](const std::string& glob) {
      return fnmatch(glob.c_str(), words[0].c_str(), 0) == 0;
    };
    return std::any_of(words.begin() + in + 1, words.end(), matches) != negated;
  }

  void let(std::string text) {
    const std::string name = takeWord(text);
    variables_.bind(name, variables_.substitute(text));
  }

  void bind(const Line& line) {
    if (line.verb == "work") {
      std::string text = variables_.substitute(line.text);
      parseWork(text);  // so that a mistake is reported at this line
      variables_.bind(kWorkVariable, std::move(text));
    } else if (line.verb == "let" || isLarge_) {
      let(line.text);
    }
  }

  void loop(const std::string& header, const std::function<void()>& body) {
    const std::vector<std::string> words = wordsOf(header);
    const size_t names = std::find(words.begin(), words.end(), "in") - words.begin();
    if (names == 0 || names == words.size() || (words.size() - names - 1) % names != 0) {
      throw std::invalid_argument("a loop is NAME... in VALUE..., with a value for each name in each round");
    }
    const size_t depth = variables_.depth();
    for (size_t first = names + 1; first < words.size(); first += names) {
      for (size_t i = 0; i < names; ++i) variables_.bind(words[i], words[first + i]);
      body();
      variables_.unwindTo(depth);
    }
  }

  void addCase(const std::string& id, Lines rest) {
    Instance made{.id = variables_.substitute(id), .features = variables_.features()};
    variables_.bind("kernel", made.kernel());
    if (wanted_(made.id)) {
      const size_t depth = variables_.depth();
      made.source = preambleFor(made.features);
      appendSource(rest, made.source, 0);
      if (const std::string work = variables_.valueOf(kWorkVariable); !work.empty())
        made.work = parseWork(work);
      if (keep_ == Keep::SourceAndVariables) made.variables = variables_.values();
      variables_.unwindTo(depth);
    }
    cases_.push_back(std::move(made));
  }

  void appendSource(Lines lines, std::string& source, unsigned uses) {
    for (size_t i = 0; i < lines.size() && lines[i]->belongsToSource(); ++i) {
      const Line& line = *(atWork_ = lines[i]);
      if (!conditionsHold(line)) continue;
      if (line.verb == "use") {
        const Block block = spliced(line.text, lines.subspan(i + 1), uses);
        appendSource(block, source, uses);
        return;
      }
      if (line.binds()) {
        bind(line);
      } else {
        appendLine(line, source);
      }
    }
  }

  void appendLine(const Line& line, std::string& source) {
    const auto append = [&] { source += variables_.substitute(line.text) + '\n'; };
    if (line.each.empty()) return append();
    unsigned round = 0;
    loop(line.each, [&] {
      variables_.bind("round", std::to_string(round++));
      append();
    });
  }

  const Wanted& wanted_;
  Keep keep_;
  bool isLarge_;
  std::vector<std::pair<const Line*, std::string>> featured_;  // globs over ids
  std::map<std::string, std::vector<Line>> files_;             // by path
  std::map<std::string, Block> snippets_;
  std::vector<Instance> cases_;
  Variables variables_;
  unsigned uses_ = 0;  // that `run` is inside of
  const Line* atWork_ = nullptr;
};

}  // namespace

std::string Instance::subject() const {
  const size_t start = id.find('/') + 1;
  return id.substr(start, id.find('.', start) - start);
}

std::string Instance::kernel() const {
  std::string name = "test_" + id.substr(id.find('/') + 1);
  std::replace_if(
      name.begin(), name.end(), [](char c) { return c == '.' || c == '-' || c == '/'; }, '_');
  return name;
}

std::vector<Instance> expand(const std::string& path, const Wanted& wanted, Keep keep) {
  return Expander(wanted, keep).expandAll(textOfFile(path), path);
}

std::vector<Instance> expandLarge(const std::string& path, const Wanted& wanted, Keep keep, unsigned shrink) {
  return Expander(wanted, keep, shrink).expandAll(textOfFile(path), path);
}

std::vector<Instance> expandText(std::string_view text, const std::string& path, const Wanted& wanted) {
  return Expander(wanted, Keep::Source).expandAll(text, path);
}

}  // namespace clv::templates
