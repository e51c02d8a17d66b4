#include "runner/tools/record/layer/includes.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <stdexcept>
#include <vector>

#include "runner/base/text.h"
#include "runner/store/recording/layout.h"
#include "runner/tools/record/layer/build_options.h"

namespace clv::record {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostIncludes = 2000, kMostExpansions = 256;
constexpr uint64_t kLargestInclude = uint64_t{16} << 20;

bool isIdentifierCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

size_t identifierEnd(std::string_view text, size_t start) {
  return std::find_if_not(text.begin() + start, text.end(), isIdentifierCharacter) - text.begin();
}

// With continued lines joined, and a space for each comment.
std::vector<std::string> logicalLines(std::string_view source) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (source.starts_with(kByteOrderMark)) source.remove_prefix(kByteOrderMark.size());
  std::vector<std::string> lines(1);
  bool isQuoted = false;
  while (!source.empty()) {
    size_t length = 1;
    if (source.starts_with("\\\n") || source.starts_with("\\\r\n")) {
      length = source.find('\n') + 1;
    } else if (source[0] == '\n' || source[0] == '\r') {
      lines.emplace_back();
      isQuoted = false;
    } else if (!isQuoted && source.starts_with("//")) {
      length = source.find_first_of("\r\n");
    } else if (!isQuoted && source.starts_with("/*")) {
      length = std::min(source.find("*/", 2), source.size()) + 2;
      lines.back() += ' ';
    } else {
      isQuoted ^= source[0] == '"';
      lines.back() += source[0];
    }
    source.remove_prefix(std::min(length, source.size()));
  }
  return lines;
}

class IncludeSearch {
 public:
  explicit IncludeSearch(const store::RecordedUnit& unit) {
    const fs::path directory = unit.directory;
    const BuildOptions options = parseBuildOptions(unit.options);
    for (const std::string& folder : options.includeFolders) folders_.push_back(directory / folder);
    folders_.push_back(directory);
    for (const auto& [name, value] : options.macros) macros_[name].insert(value);
    for (const std::string& file : options.forcedIncludes) directives_.emplace(directory, '"' + file + '"');
    scan(unit.source, directory);
    for (const auto& [name, text] : unit.headers) scan(text, directory);
  }

  std::map<std::string, std::string> findAll() && {
    // A header may define the macro that names another.
    for (size_t known = ~size_t{0}; known != files_.size();) {
      known = files_.size();
      for (const auto& [folder, operand] : std::set(directives_))
        for (const std::string& name : namesIn(operand)) tryName(name, folder);
    }
    return std::move(files_);
  }

 private:
  void scan(std::string_view source, const fs::path& folder) {
    for (const std::string& whole : logicalLines(source)) {
      std::string_view line = text::trimmed(whole);
      if (!line.starts_with('#')) continue;
      line = text::trimmed(line.substr(1));
      const std::string_view directive = line.substr(0, identifierEnd(line, 0));
      const std::string_view operand = text::trimmed(line.substr(directive.size()));
      if (directive == "include" || directive == "include_next" || directive == "import") {
        directives_.emplace(folder, operand);
      } else if (directive == "define") {
        const size_t end = identifierEnd(operand, 0);
        if (!operand.substr(end).starts_with('('))
          macros_[std::string(operand.substr(0, end))].emplace(text::trimmed(operand.substr(end)));
      }
    }
  }

  // Each text that `operand` becomes when some of its macros are replaced by one of their definitions.
  std::set<std::string> expansionsOf(const std::string& operand) const {
    std::set<std::string> all{operand};
    for (std::vector<std::string> left{operand}; !left.empty() && all.size() < kMostExpansions;) {
      const std::string text = std::move(left.back());
      left.pop_back();
      for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = identifierEnd(text, start);
        const auto macro = macros_.find(text.substr(start, end - start));
        if (end == start || macro == macros_.end()) continue;
        for (const std::string& value : macro->second)
          if (std::string expanded = std::string(text).replace(start, end - start, value);
              all.insert(expanded).second)
            left.push_back(std::move(expanded));
      }
    }
    return all;
  }

  // A macro with parameters is taken to make a string of them, as in `#include STRING(FOLDER/common.h)`.
  std::vector<std::string> namesIn(const std::string& operand) const {
    if (operand.starts_with('"') || operand.starts_with('<'))
      return {operand.substr(1, operand.find_first_of("\">", 1) - 1)};
    std::vector<std::string> names;
    for (const std::string& expansion : expansionsOf(operand))
      for (const std::string& piece : text::split(expansion, "()<>\",\\"))
        // A bare word is a macro's name, and a file that happens to share it is none of our business.
        if (piece.find_first_of("./") != std::string::npos) names.emplace_back(text::trimmed(piece));
    return names;
  }

  // Drivers differ in the order of their search, so every match is kept.
  void tryName(const std::string& name, const fs::path& includersFolder) {
    tryFile(includersFolder / name);
    for (const fs::path& folder : folders_) tryFile(folder / name);
  }

  void tryFile(const fs::path& path) {
    const fs::path name = path.lexically_normal();
    if (!name.is_absolute() || files_.contains(name) || files_.size() >= kMostIncludes) return;
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    if (error || !fs::is_regular_file(real, error) || fs::file_size(real, error) > kLargestInclude) return;
    try {
      const std::string text = store::recording::readPlainFile(real);
      scan(files_[name] = text, name.parent_path());
    } catch (const std::runtime_error&) {
      // Nor can the driver read it.
    }
  }

  std::vector<fs::path> folders_;
  std::map<std::string, std::set<std::string>> macros_;
  std::set<std::pair<fs::path, std::string>> directives_;  // the includer's folder, and what follows #include
  std::map<std::string, std::string> files_;
};

}  // namespace

std::map<std::string, std::string> findIncludes(const store::RecordedUnit& unit) {
  return IncludeSearch(unit).findAll();
}

}  // namespace clv::record
