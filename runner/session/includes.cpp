#include "runner/session/includes.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "runner/planner/file_states.h"

namespace clv::session {
namespace {

namespace fs = std::filesystem;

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

// Clang puts the folder that it searches before a relative name.
bool isInSearchedFolder(const std::string& file, const auto& program) {
  bool isInside = !file.starts_with('/');
  const auto test = [&](const fs::path& folder) {
    isInside |= !folder.empty() && file.starts_with(fs::absolute(folder).native());
  };
  test(fs::path(program.path).parent_path() / "");
  forEachIncludeFolder(program.options, [&](const std::string& word, size_t start) {
    test(fs::path(word.substr(start)) / "");
  });
  return isInside;
}

// One that lies in a searched folder may still be named so, and then its copy is of no use.
bool isSpeltOut(const std::string& file, const Program& program) {
  const auto names = [&](const std::string& text) {
    return text.find('"' + file + '"') != std::string::npos ||
           text.find('<' + file + '>') != std::string::npos;
  };
  return file.starts_with('/') &&
         (names(program.source) || std::ranges::any_of(program.options, names) ||
          std::ranges::any_of(program.includes, [&](const auto& each) { return names(each.second); }));
}

void erase(std::string& text, const std::string& part) {
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at))
    text.erase(at, part.size());
}

}  // namespace

std::shared_ptr<const Program> withIncludes(std::shared_ptr<const Program> program,
                                            const frontend::Lookups& lookups) {
  if (lookups.empty() || !program->directory.empty()) return program;
  const auto whole = std::make_shared<Program>(*program);
  whole->directory = fs::current_path();
  uint64_t room = kIncludedBytesLimit;
  for (const auto& [file, wasFound] : lookups) {
    if (!wasFound || file == program->path || !isInSearchedFolder(file, *program)) continue;
    std::optional<std::string> bytes = planner::readRegularFile(file, room);
    if (!bytes) continue;
    room -= bytes->size();
    whole->includes[fs::absolute(file).lexically_normal()] = std::move(*bytes);
  }
  return whole;
}

std::vector<std::string> filesNamedAbsolutely(const Program& program, const frontend::CompileRequest& request,
                                              const frontend::Lookups& lookups) {
  std::vector<std::string> files;
  for (const auto& [file, wasFound] : lookups) {
    std::error_code ignored;
    if (wasFound && (!isInSearchedFolder(file, request) || isSpeltOut(file, program)) &&
        fs::is_regular_file(file, ignored))
      files.push_back(file);
  }
  return files;
}

void RestoredIncludes::restore(const Program& program, frontend::CompileRequest& request) {
  if (!folder_) folder_.emplace();
  const bool isNew = files_ != program.includes;
  if (isNew) {
    files_.reset();
    for (const fs::path& earlier : std::vector<fs::path>(fs::directory_iterator(root()), {}))
      fs::remove_all(earlier);
  }
  // Normal and absolute, so that no recorded path leads out of the root.
  const auto restored = [&](const std::string& path) {
    return fs::path(root()) / (fs::path("/") / program.directory / path).lexically_normal().relative_path();
  };
  request.path = restored(program.path);
  fs::create_directories(fs::path(request.path).parent_path());
  forEachIncludeFolder(request.options, [&](std::string& word, size_t start) {
    const fs::path folder = restored(word.substr(start));
    std::error_code ignored;  // the original need not have been a folder either
    fs::create_directories(folder, ignored);
    word = word.substr(0, start) + folder.string();
  });
  request.includeRule = {{root()}, program.includeRule.headerFolders};
  // Some may lie in hidden folders.
  for (const auto& [path, bytes] : program.includes)
    request.includeRule.folders.push_back(restored(path).parent_path());
  if (!isNew) return;
  for (const auto& [path, bytes] : program.includes) {
    const fs::path file = restored(path);
    fs::create_directories(file.parent_path());
    if (!(std::ofstream(file, std::ios::binary) << bytes << std::flush))
      throw std::runtime_error("cannot write " + file.string());
  }
  files_ = program.includes;
}

void hideRestoredRoot(const std::string& root, Outcome& outcome) {
  if (root.empty()) return;
  Details& details = outcome.details;
  for (std::string* text : {&details.options, &details.diagnostic, &details.buildLog}) erase(*text, root);
  for (Excuse& excuse : outcome.excuses) erase(excuse.detail, root);
  if (auto* finding = std::get_if<Finding>(&outcome.why)) erase(finding->text, root);
  if (auto* refusal = std::get_if<Refusal>(&outcome.why)) erase(refusal->message, root);
}

}  // namespace clv::session
