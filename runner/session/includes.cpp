#include "runner/session/includes.h"

#include <filesystem>
#include <fstream>
#include <sstream>

#include "runner/base/text.h"

namespace clv::session {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kIncludedBytesLimit = 64 << 20;

// Calls `visit` with each word that holds a folder, and where the folder starts in it.
void forEachIncludeFolder(auto& options, auto visit) {
  for (size_t i = 0; i < options.size(); ++i) {
    if (options[i] == "-I" && i + 1 < options.size()) {
      visit(options[++i], 0);
    } else if (options[i].starts_with("-I")) {
      visit(options[i], 2);
    }
  }
}

struct Mentions {
  std::vector<std::string> included;  // in #include lines
  std::vector<std::string> defined;   // in macros, which an #include line may name
  bool includesByMacro = false;
};

// What follows the directive's name, if `line` is that directive.
std::optional<std::string_view> operandOf(std::string_view line, std::string_view directive) {
  const size_t hash = line.find('#');
  if (hash == std::string_view::npos) return std::nullopt;
  line = text::trimmed(line.substr(hash + 1));
  if (!line.starts_with(directive)) return std::nullopt;
  return line.substr(directive.size());
}

std::string bracketedIn(std::string_view text) {
  const size_t open = text.find_first_of("\"<");
  if (open == std::string_view::npos) return "";
  return std::string(text.substr(open + 1, text.find(text[open] == '<' ? '>' : '"', open + 1) - open - 1));
}

// `#define FILE a.h` may be made a string later, so a macro's last word counts too.
std::string nameInMacro(std::string_view definition) {
  const std::string name = bracketedIn(definition);
  return name.empty() ? std::string(definition.substr(definition.find_last_of(" \t=") + 1)) : name;
}

Mentions mentionsIn(const std::string& source) {
  Mentions mentions;
  for (const std::string& line : text::split(source, "\r\n")) {
    if (const auto operand = operandOf(line, "include")) {
      mentions.included.push_back(bracketedIn(*operand));
      const std::string_view start = text::trimmed(*operand).substr(0, 1);
      mentions.includesByMacro |= start != "\"" && start != "<";
    } else if (const auto definition = operandOf(line, "define")) {
      mentions.defined.push_back(nameInMacro(*definition));
    }
  }
  return mentions;
}

class Collector {
 public:
  explicit Collector(Program& program) : program_(program) {}

  void collect() {
    const fs::path directory = fs::current_path();
    folders_ = {(directory / program_.path).parent_path()};
    forEachIncludeFolder(program_.options, [&](const std::string& word, size_t start) {
      folders_.push_back(directory / word.substr(start));
    });
    for (const std::string& option : program_.options) inMacros_.push_back(nameInMacro(option));
    if (!scan(program_.source, folders_.front())) return;
    program_.directory = directory;
    for (size_t macro = 0; !unscanned_.empty() || (includesByMacro_ && macro < inMacros_.size());) {
      if (unscanned_.empty()) {
        keep(inMacros_[macro++], folders_.front());
        continue;
      }
      const fs::path file = unscanned_.back();
      unscanned_.pop_back();
      scan(program_.includes.at(file.lexically_normal()), file.parent_path());
    }
  }

 private:
  // Whether the source includes anything.
  bool scan(const std::string& source, const fs::path& ownFolder) {
    const Mentions mentions = mentionsIn(source);
    includesByMacro_ |= mentions.includesByMacro;
    inMacros_.insert(inMacros_.end(), mentions.defined.begin(), mentions.defined.end());
    for (const std::string& name : mentions.included) keep(name, ownFolder);
    return !mentions.included.empty();
  }

  void keep(const fs::path& name, const fs::path& ownFolder) {
    if (name.empty() || name.is_absolute()) return;
    keepFile(ownFolder / name);
    for (const fs::path& folder : folders_) keepFile(folder / name);
  }

  void keepFile(const fs::path& file) {
    std::error_code error;
    const uint64_t size = fs::file_size(file, error);  // fails for all but a regular file
    if (error || size > kIncludedBytesLimit - bytes_ || program_.includes.contains(file.lexically_normal()))
      return;
    std::string bytes(size, '\0');
    if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes))) return;
    bytes_ += size;
    program_.includes[file.lexically_normal()] = std::move(bytes);
    unscanned_.push_back(file);
  }

  Program& program_;
  std::vector<fs::path> folders_, unscanned_;
  std::vector<std::string> inMacros_;
  bool includesByMacro_ = false;
  uint64_t bytes_ = 0;
};

}  // namespace

Program programOf(const source::WorkUnit& unit) {
  Program program{
      .path = unit.path, .source = unit.source, .options = unit.options, .features = unit.features};
  if (unit.source.find("include") != std::string::npos) Collector(program).collect();
  return program;
}

void restoreIncludes(const Program& program, const std::string& root, source::WorkUnit& unit) {
  // Normal and absolute, so that no recorded path leads out of the root.
  const auto restored = [&](const std::string& path) {
    return fs::path(root) / (fs::path("/") / program.directory / path).lexically_normal().relative_path();
  };
  unit.path = restored(program.path);
  fs::create_directories(fs::path(unit.path).parent_path());
  forEachIncludeFolder(unit.options, [&](std::string& word, size_t start) {
    const fs::path folder = restored(word.substr(start));
    std::error_code ignored;  // the original need not have been a folder either
    fs::create_directories(folder, ignored);
    word = word.substr(0, start) + folder.string();
  });
  for (const auto& [path, bytes] : program.includes) {
    const fs::path file = restored(path);
    fs::create_directories(file.parent_path());
    if (!(std::ofstream(file, std::ios::binary) << bytes << std::flush))
      throw std::runtime_error("cannot write " + file.string());
  }
}

}  // namespace clv::session
