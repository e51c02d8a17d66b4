// The parts of a program's options that say where files are.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace clv::record {

struct BuildOptions {
  std::vector<std::string> includeFolders, forcedIncludes;
  std::vector<std::pair<std::string, std::string>> macros;  // in order, without their quotes
  std::vector<std::string> others;
};

BuildOptions parseBuildOptions(const std::string& options);

}  // namespace clv::record
