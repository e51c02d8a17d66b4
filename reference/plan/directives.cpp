#include "reference/plan/directives.h"

#include <fmt/format.h>
#include <fnmatch.h>
#include <strings.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

#include "reference/plan/directive_syntax.h"
#include "reference/plan/repeats.h"
#include "reference/program/sources.h"

namespace clv {
namespace {

using namespace syntax;

constexpr std::string_view kBlank = " \t\r", kMarkerWord = "clverdict";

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
        {"options", &Parser::options},       {"variant", &Parser::variant}, {"requires", &Parser::require},
        {"kernel", &Parser::kernel},         {"launch", &Parser::launch},   {"arg", &Parser::argument},
        {"sequence", &Parser::sequence},     {"buffer", &Parser::buffer},   {"step", &Parser::step},
        {"source", &Parser::misplacedSource}};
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
  // As it should be written, it never gets here.
  void misplacedSource(const Words& /*words*/) {  // NOLINT(readability-convert-member-functions-to-static)
    refuse(fmt::format("write exactly `{}`, in the kernel's own file", kNextSourceDirective));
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
    if (!(isBuffer || isImage) || spec.sampler || !spec.buffer.empty() || spec.part)
      refuse("a buffer takes a count above 0, or format and size for an image, and may take contents");
  }

  void step(const Words& words) {
    if (!sequence_) refuse("a step belongs to a sequence; write sequence NAME first");
    if (words.empty() || !isName(words[0], "_$")) refuse("write step KERNEL global=... local=...");
    LaunchSpec spec = parseLaunch(Words(words.begin() + 1, words.end()));
    if (spec.global.empty() || spec.local.empty() || spec.localIsNull || spec.isRecorded)
      refuse("a step needs both global and local, as numbers");
    if (sequence_->steps.size() == kMostSteps)
      refuse(fmt::format("a sequence may have {} steps", kMostSteps));
    spec.name = words[0];
    sequence_->steps.push_back(std::move(spec));
  }

  void variant(const Words& words) {
    if (words.empty() || !isName(words[0], "_-+.=") || words[0][0] == '-') {
      refuse("write variant NAME OPTION..., with a name of letters, digits and _-+.=");
    }
    if (!variantNames_.insert(words[0]).second) refuse("there already is a variant " + words[0]);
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
    if (sequence_ && (spec.isNull || spec.part)) refuse("only a launch takes a null argument or a part");
  }

  LaunchSpec& currentLaunch() {
    if (sequence_) return sequence_->steps.empty() ? *sequence_ : sequence_->steps.back();
    std::vector<LaunchSpec>& specs = launchesOfKernel();
    return specs.empty() ? specs.emplace_back() : specs.back();
  }

  static constexpr size_t kMostSteps = 4096;

  Directives result_;
  std::set<std::string> variantNames_;
  std::string kernel_;
  std::optional<LaunchSpec> sequence_;  // that is being written
};

std::string_view withoutLeadingBlanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(kBlank), text.size()));
}

// Where the marker ends, in any letter case and with any blanks before its colon.
std::optional<size_t> endOfMarkerAt(std::string_view line, size_t start) {
  if (strncasecmp(line.data() + start, kMarkerWord.data(),
                  std::min(kMarkerWord.size(), line.size() - start)) != 0)
    return std::nullopt;
  const size_t colon = line.find_first_not_of(kBlank, start + kMarkerWord.size());
  return colon != std::string_view::npos && line[colon] == ':' ? std::optional(colon + 1) : std::nullopt;
}

// The same for a line that is a directive. Its comment may be of any style, or go on from an earlier line.
std::optional<size_t> endOfMarker(std::string_view line) {
  const size_t comment = std::min(line.find_first_not_of(kBlank), line.size());
  const size_t marker = line.find_first_not_of(kBlank, line.find_first_not_of("/*!", comment));
  return marker != std::string_view::npos ? endOfMarkerAt(line, marker) : std::nullopt;
}

// The same for a comment that follows code.
std::optional<size_t> endOfMisplacedMarker(std::string_view line) {
  const size_t comment = std::min(line.find("//"), line.find("/*"));
  if (comment == std::string_view::npos || std::ranges::count(line.substr(0, comment), '"') % 2 != 0)
    return std::nullopt;
  const std::optional<size_t> end = endOfMarker(line.substr(comment));
  return end ? std::optional(comment + *end) : std::nullopt;
}

// What follows the marker, if the line is a directive.
std::optional<std::string_view> directiveOf(std::string_view line) {
  const std::optional<size_t> end = endOfMarker(line);
  if (!end && endOfMisplacedMarker(line)) refuse("a directive needs a line to itself");
  if (!end) return std::nullopt;
  const size_t close = line.starts_with("//") ? std::string_view::npos : line.find("*/", *end);
  if (close != std::string_view::npos && endOfMisplacedMarker(line.substr(close + 2)))
    refuse("a directive needs a line to itself");
  return line.substr(*end, close - *end);
}

// Whether a line within a directive's comment reads like one more directive, without the marker.
bool lacksMarker(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t*"), line.size()));
  const std::string_view word = line.substr(0, line.find_first_of(kBlank));
  return std::ranges::count(std::array{"options", "variant", "requires", "kernel", "launch", "arg"}, word) >
         0;
}

// A glob may begin with some of the folders above the one that was given to the run.
bool matchesFile(std::string glob, const std::string& relative, std::string_view root) {
  while (glob.starts_with("./")) glob.erase(0, 2);
  if (fnmatch(glob.c_str(), relative.c_str(), 0) == 0) return true;
  // `**/` also stands for no folder at all.
  if (const size_t any = glob.find("**/");
      any != std::string::npos && matchesFile(std::string(glob).erase(any, 3), relative, root))
    return true;
  for (size_t slash = glob.find('/', 1); slash != std::string::npos; slash = glob.find('/', slash + 1)) {
    const std::string above = (glob.starts_with('/') ? "" : "/") + glob.substr(0, slash);
    if (root.ends_with(above) && matchesFile(glob.substr(slash + 1), relative, "")) return true;
  }
  return false;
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
      const size_t last = std::exchange(number, next);
      const std::optional<std::string_view> directive = select(withoutLeadingBlanks(line));
      if (directive) lines.push_back({number, splitWords(*directive)});
      if (!directive) number = last;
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
  std::set<std::string> replaced;
  for (const Variant& variant : later.variants) replaced.insert(variant.name);
  std::erase_if(variants, [&](const Variant& earlier) { return replaced.contains(earlier.name); });
  variants.insert(variants.end(), later.variants.begin(), later.variants.end());
  for (const auto& [kernel, specs] : later.launches) launches[kernel] = specs;
}

Directives parseDirectives(std::string_view source, std::string_view path) {
  Parser parser;
  Directives directives;
  bool isInDirectivesComment = false;
  const auto select = [&](std::string_view line) -> std::optional<std::string_view> {
    if (isNextSourceDirective(line)) return std::nullopt;
    const std::optional<std::string_view> directive = directiveOf(line);
    if (!directive && isInDirectivesComment && lacksMarker(line))
      refuse("each line of a directive starts with clverdict:");
    isInDirectivesComment |= directive && !line.starts_with("//") && line.find_first_of("/*") == 0;
    isInDirectivesComment &= line.find("*/") == std::string_view::npos;
    return directive;
  };
  forEachDirective(
      source, path, select, [&](const Words& words) { parser.apply(words); },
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
    return endOfMarker(line) ? directiveOf(line) : line;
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

std::vector<const SideFile::Section*> SideFile::sectionsFor(const std::string& relativePath,
                                                            const std::string& root) const {
  std::vector<const Section*> matching;
  for (const Section& section : sections_) {
    if (std::ranges::any_of(section.globs,
                            [&](const std::string& glob) { return matchesFile(glob, relativePath, root); }))
      matching.push_back(&section);
  }
  return matching;
}

Directives SideFile::directivesFor(const std::string& relativePath, const std::string& root) const {
  Directives all;
  for (const Section* section : sectionsFor(relativePath, root)) all.merge(section->directives);
  return all;
}

std::string withoutDirectives(std::string source) {
  for (size_t start = 0; start < source.size();) {
    const size_t end = std::min(source.find('\n', start), source.size());
    const std::string_view line = std::string_view(source).substr(start, end - start);
    if (const std::optional<size_t> marker =
            endOfMisplacedMarker(line) ? endOfMisplacedMarker(line) : endOfMarker(line);
        marker && !isNextSourceDirective(line))
      source[start + *marker - 1] = ' ';
    start = end + 1;
  }
  return source;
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
