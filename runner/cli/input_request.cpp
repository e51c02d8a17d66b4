#include <sys/stat.h>

#include <filesystem>
#include <iostream>
#include <stdexcept>

#include "runner/base/text.h"
#include "runner/cli/options.h"
#include "runner/source/directed.h"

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

// A folder may hold thousands of files that are no datasets.
class NoticePrinter {
 public:
  void operator()(const std::string& message) {
    constexpr uint64_t kMostShown = 20;
    if (++count_ <= kMostShown) std::cerr << "clverdict: " << text::printableLine(message) << '\n';
    if (count_ == kMostShown + 1) std::cerr << "clverdict: there are more such files\n";
  }

 private:
  uint64_t count_ = 0;
};

}  // namespace

void keepNewFilesPrivate() { umask(S_IRWXG | S_IRWXO); }

void keepNewFilesAsPrivateAs(const std::string& run) {
  struct stat results {};
  if (stat((run + "/results.jsonl").c_str(), &results) == 0 && (results.st_mode & (S_IRWXG | S_IRWXO)) == 0)
    keepNewFilesPrivate();
}

source::InputRequest inputRequestOf(const Options& options) {
  source::InputRequest request{.selection = options.settings.selection,
                               .options = options.buildOptions(),
                               .idFolder = options.idFolder,
                               .column = options.column,
                               .sampleSize = options.sampleSize,
                               .seed = options.settings.seed,
                               .onRecording = keepNewFilesPrivate,
                               .onNotice = NoticePrinter()};
  for (const std::string& path : options.paths) request.roots.push_back({path, path});
  if (request.roots.empty()) request.roots.push_back({findCorpus(), "corpus"});
  if (!options.sideFile.empty()) request.sideFile = source::readSideFile(options.sideFile);
  return request;
}

}  // namespace clv::cli
