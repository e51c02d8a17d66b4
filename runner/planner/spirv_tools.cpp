#include "runner/planner/spirv_tools.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "runner/base/text.h"

namespace clv::planner {
namespace {

namespace fs = std::filesystem;

// A translator reads the bitcode of its own version of LLVM, and of earlier ones. We have tried none
// before 19.
constexpr int kOldestTranslator = std::max(CLVERDICT_LLVM_MAJOR, 19),
              kNewestTranslator = kOldestTranslator + 12;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool isProgram(const fs::path& path) {
  std::error_code missing;
  return fs::is_regular_file(path, missing) && access(path.c_str(), X_OK) == 0;
}

// `setting` is the variable by which a user chooses it.
std::string findTool(const char* setting, const std::vector<std::string>& names,
                     const std::vector<std::string>& folders, const std::string& description) {
  if (const std::string chosen = variable(setting); !chosen.empty()) {
    if (!isProgram(chosen))
      throw std::runtime_error(std::string(setting) + " is " + chosen + ", which is no program");
    return fs::canonical(chosen);
  }
  for (const fs::path folder : folders) {
    for (const std::string& name : names) {
      if (isProgram(folder / name)) return fs::canonical(folder / name);
    }
  }
  throw std::runtime_error("the route spirv needs " + description + ". Run scripts/spirv, or set " + setting +
                           " to its path");
}

}  // namespace

std::vector<std::string> SpirvTools::needs() const {
  std::vector<std::string> paths = text::split(variable("LD_LIBRARY_PATH"), ":");
  paths.insert(paths.end(), {"/usr", "/lib", "/lib64", "/etc/ld.so.cache"});
  for (const fs::path tool : {translator, validator})
    paths.insert(paths.end(), {tool, tool.parent_path().parent_path() / "lib"});
  return paths;
}

SpirvTools findSpirvTools() {
  // Where scripts/spirv puts what Debian lacks.
  const std::string data = variable("XDG_DATA_HOME");
  std::vector<std::string> folders = text::split(variable("PATH"), ":");
  folders.insert(folders.begin(),
                 (data.empty() ? variable("HOME") + "/.local/share" : data) + "/clverdict/spirv/bin");
  std::vector<std::string> translators;
  for (int version = kOldestTranslator; version <= kNewestTranslator; ++version)
    translators.push_back("llvm-spirv-" + std::to_string(version));
  return {findTool("CLVERDICT_LLVM_SPIRV", translators, folders,
                   "Khronos's translator, " + translators.front() + " or later"),
          findTool("CLVERDICT_SPIRV_VAL", {"spirv-val"}, folders, "spirv-val, of SPIRV-Tools")};
}

}  // namespace clv::planner
