#include "reference/plan/directives.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "reference/plan/directive_syntax.h"
#include "reference/plan/repeats.h"

namespace clv {
namespace {

using namespace syntax;

constexpr std::string_view kBlank = " \t\r";

bool isName(const std::string& word, std::string_view punctuation) {
  return !word.empty() && std::all_of(word.begin(), word.end(), [&](unsigned char c) {
    return std::isalnum(c) != 0 || punctuation.find(static_cast<char>(c)) != std::string_view::npos;
  });
}

class Parser {
 public:
  void apply(Words words) {
    if (words.empty()) refuse("the directive is empty");
    const Names<void (Parser::*)(const Words&)> verbs{
        {"options", &Parser::options},   {"variant", &Parser::variant}, {"requires", &Parser::require},
        {"kernel", &Parser::kernel},     {"launch", &Parser::launch},   {"arg", &Parser::argument},
        {"sequence", &Parser::sequence}, {"buffer", &Parser::buffer},   {"step", &Parser::step}};
    const auto verb = valueNamed(verbs, words[0], "a directive");
    words.erase(words.begin());
    (this->*verb)(words);
  }

  Directives take() {
    endSequence();
    return std::exchange(*this, {}).result_;
  }

 private:
  void options(const Words& words) {
    result_.options.insert(result_.options.end(), words.begin(), words.end());
  }
  void require(const Words& words) {
    result_.features.insert(result_.features.end(), words.begin(), words.end());
  }
  void launch(const Words& words) {
    if (sequence_) refuse("a sequence has steps; write kernel NAME before a launch");
    launchesOfKernel().push_back(parseLaunch(words));
  }

  std::vector<LaunchSpec>& launchesOfKernel() {
    std::vector<LaunchSpec>& specs = result_.launches[kernel_];
    if (!specs.empty() && specs.front().isSequence()) refuse(kernel_ + " already names a sequence");
    return specs;
  }

  void sequence(const Words& words) {
    endSequence();
    if (words.size() != 1 || !isName(words[0], "_$")) refuse("write sequence NAME");
    const auto known = result_.launches.find(words[0]);
    if (known != result_.launches.end() && !known->second.front().isSequence())
      refuse(words[0] + " already has launches of its own; give the sequence another name");
    sequence_ = LaunchSpec{.name = words[0]};
  }

  void endSequence() {
    if (!sequence_) return;
    if (sequence_->steps.empty()) refuse("the sequence " + sequence_->name + " has no step");
    result_.launches[sequence_->name].push_back(*sequence_);
    sequence_.reset();
  }

  void buffer(const Words& words) {
    if (!sequence_) refuse("a buffer belongs to a sequence; write sequence NAME first");
    if (words.empty() || !isName(words[0], "_$")) refuse("write buffer NAME SETTING...");
    const auto [entry, isNew] = sequence_->buffers.try_emplace(words[0]);
    if (!isNew) refuse("there already is a buffer " + words[0]);
    ArgumentSpec& spec = entry->second;
    for (size_t i = 1; i < words.size(); ++i) applyToArgument(words[i], spec);
    const bool isBuffer = spec.count.value_or(0) > 0 && !spec.imageFormat && !spec.imageSize;
    const bool isImage = !spec.count && spec.imageFormat && spec.imageSize;
    if (!(isBuffer || isImage) || spec.sampler || !spec.buffer.empty())
      refuse("a buffer takes a count above 0, or format and size for an image, and may take contents");
  }

  void step(const Words& words) {
    if (!sequence_) refuse("a step belongs to a sequence; write sequence NAME first");
    if (words.empty() || !isName(words[0], "_$")) refuse("write step KERNEL global=... local=...");
    LaunchSpec spec = parseLaunch(Words(words.begin() + 1, words.end()));
    if (spec.global.empty() || spec.local.empty()) refuse("a step needs both global and local");
    if (sequence_->steps.size() == kMostSteps)
      refuse(fmt::format("a sequence may have {} steps", kMostSteps));
    spec.name = words[0];
    sequence_->steps.push_back(std::move(spec));
  }

  void variant(const Words& words) {
    if (words.empty() || !isName(words[0], "_-+.=") || words[0][0] == '-') {
      refuse("write variant NAME OPTION..., with a name of letters, digits and _-+.=");
    }
    for (const Variant& other : result_.variants) {
      if (other.name == words[0]) refuse("there already is a variant " + words[0]);
    }
    result_.variants.push_back({words[0], Words(words.begin() + 1, words.end())});
  }

  void kernel(const Words& words) {
    if (words.size() != 1 || (words[0] != "*" && !isName(words[0], "_$")))
      refuse("write kernel NAME, or kernel *");
    endSequence();
    kernel_ = words[0] == "*" ? "" : words[0];
  }

  void argument(const Words& words) {
    if (words.empty() || !isName(words[0], "_$")) refuse("write arg NAME SETTING..., or a position for NAME");
    ArgumentSpec& spec = currentLaunch().arguments[words[0]];
    for (size_t i = 1; i < words.size(); ++i) applyToArgument(words[i], spec);
    if (!sequence_ && !spec.buffer.empty()) refuse("only the steps of a sequence share buffers");
  }

  LaunchSpec& currentLaunch() {
    if (sequence_) return sequence_->steps.empty() ? *sequence_ : sequence_->steps.back();
    std::vector<LaunchSpec>& specs = launchesOfKernel();
    return specs.empty() ? specs.emplace_back() : specs.back();
  }

  static constexpr size_t kMostSteps = 4096;

  Directives result_;
  std::string kernel_;
  std::optional<LaunchSpec> sequence_;  // that is being written
};

std::string_view withoutLeadingBlanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(kBlank), text.size()));
}

// What follows the marker, if the line is a directive comment.
std::optional<std::string_view> directiveOf(std::string_view line) {
  if (!line.starts_with("//")) return std::nullopt;
  line = withoutLeadingBlanks(line.substr(2));
  if (!line.starts_with(kMarker)) return std::nullopt;
  return line.substr(kMarker.size());
}

// Calls `visit` with the words of each line that `select` takes, repeats written out, and then `finish`.
template <typename Select, typename Visit, typename Finish>
void forEachDirective(std::string_view text, std::string_view path, const Select& select, const Visit& visit,
                      const Finish& finish) {
  size_t number = 0;
  try {
    std::vector<DirectiveLine> lines;
    for (size_t next = 1; !text.empty(); ++next) {
      const std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      if (const std::optional<std::string_view> directive = select(withoutLeadingBlanks(line))) {
        number = next;
        lines.push_back({number, splitWords(*directive)});
      }
    }
    expandRepeats(lines, number, visit);
    finish();
  } catch (const std::invalid_argument& error) {
    throw DirectiveError(fmt::format("{}:{}: {}", path, number, error.what()));
  }
}

}  // namespace

std::vector<LaunchSpec> Directives::specsFor(const std::string& kernel) const {
  auto found = launches.find(kernel);
  if (found == launches.end()) found = launches.find("");
  return found == launches.end() ? std::vector<LaunchSpec>{} : found->second;
}

void Directives::merge(const Directives& later) {
  options.insert(options.end(), later.options.begin(), later.options.end());
  features.insert(features.end(), later.features.begin(), later.features.end());
  for (const Variant& variant : later.variants) {
    std::erase_if(variants, [&](const Variant& earlier) { return earlier.name == variant.name; });
    variants.push_back(variant);
  }
  for (const auto& [kernel, specs] : later.launches) launches[kernel] = specs;
}

Directives parseDirectives(std::string_view source, std::string_view path) {
  Parser parser;
  if (source.find(kMarker) == std::string_view::npos) return {};
  Directives directives;
  forEachDirective(
      source, path, directiveOf, [&](const Words& words) { parser.apply(words); },
      [&] { directives = parser.take(); });
  return directives;
}

SideFile::SideFile(std::string_view text, std::string_view path) {
  Parser parser;
  const auto endSection = [&] {
    if (!sections_.empty()) sections_.back().directives = parser.take();
  };
  const auto select = [](std::string_view line) -> std::optional<std::string_view> {
    if (line.empty() || line.starts_with('#')) return std::nullopt;
    return directiveOf(line).value_or(line);
  };
  const auto visit = [&](const Words& words) {
    if (words.size() > 1 && words[0] == "files") {
      endSection();
      sections_.push_back({.globs = Words(words.begin() + 1, words.end())});
    } else if (sections_.empty() || words == Words{"files"}) {
      refuse("a section starts with files GLOB...");
    } else {
      parser.apply(words);
    }
  };
  forEachDirective(text, path, select, visit, endSection);
}

Directives SideFile::directivesFor(const std::string& relativePath) const {
  Directives all;
  const auto matches = [&](const std::string& glob) {
    return fnmatch(glob.c_str(), relativePath.c_str(), 0) == 0;
  };
  for (const Section& section : sections_) {
    if (std::any_of(section.globs.begin(), section.globs.end(), matches)) all.merge(section.directives);
  }
  return all;
}

std::vector<std::string> splitWords(std::string_view line) {
  Words words;
  bool quoted = false, inWord = false;
  for (const char c : line) {
    if (!quoted && kBlank.find(c) != std::string_view::npos) {
      inWord = false;
      continue;
    }
    if (!std::exchange(inWord, true)) words.emplace_back();
    if (c == '"') {
      quoted = !quoted;
    } else {
      words.back() += c;
    }
  }
  if (quoted) refuse("a quotation mark is not closed");
  return words;
}

}  // namespace clv
