#include "reference/program/include_rule.h"

#include <algorithm>
#include <filesystem>
#include <set>

namespace clv {
namespace {

namespace fs = std::filesystem;

// Empty if it cannot be had.
fs::path realPathOf(const std::string& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, ignored), ignored);
}

bool isNamedLikeHeader(const fs::path& file) {
  static const std::set<fs::path> kExtensions{".c",   ".cl", ".clc", ".clh", ".cuh", ".def", ".h",
                                              ".hcl", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ocl"};
  return kExtensions.contains(file.extension());
}

bool isBelow(const fs::path& file, const std::string& folder, bool mayBeHidden) {
  const fs::path way = file.lexically_relative(realPathOf(folder));
  return !way.empty() && std::none_of(way.begin(), way.end(), [&](const fs::path& step) {
    return mayBeHidden ? step == ".." : step.native().starts_with('.');
  });
}

}  // namespace

bool IncludeRule::allows(const std::string& path) const {
  const fs::path file = realPathOf(path);
  return std::ranges::any_of(folders,
                             [&](const std::string& folder) { return isBelow(file, folder, false); }) ||
         (isNamedLikeHeader(file) && std::ranges::any_of(headerFolders, [&](const std::string& folder) {
            return isBelow(file, folder, /*mayBeHidden=*/folder == "/");
          }));
}

}  // namespace clv
