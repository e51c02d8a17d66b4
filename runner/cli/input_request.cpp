#include <filesystem>
#include <stdexcept>

#include "runner/cli/options.h"
#include "runner/dataset/directed.h"

namespace clv::cli {
namespace {

std::string findCorpus() {
  namespace fs = std::filesystem;
  const fs::path binaries = fs::read_symlink("/proc/self/exe").parent_path();
  // Installed, in a checkout, or the copy that the build makes.
  for (const char* place : {"corpus", "../../corpus", "../share/clverdict/corpus"}) {
    if (fs::is_directory(binaries / place / "faults")) return fs::canonical(binaries / place);
  }
  throw std::runtime_error("cannot find the built-in corpus near " + binaries.string() + "; give a PATH");
}

}  // namespace

dataset::InputRequest inputRequestOf(const Options& options) {
  dataset::InputRequest request{.selection = options.settings.selection,
                                .options = options.buildOptions(),
                                .idFolder = options.idFolder};
  for (const std::string& path : options.paths) request.roots.push_back({path, path});
  if (request.roots.empty()) request.roots.push_back({findCorpus(), "corpus"});
  if (!options.sideFile.empty()) request.sideFile = dataset::readSideFile(options.sideFile);
  return request;
}

}  // namespace clv::cli
