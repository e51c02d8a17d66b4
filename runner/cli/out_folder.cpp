#include "runner/cli/out_folder.h"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "runner/report/run_end.h"
#include "runner/store/file_names.h"
#include "runner/store/reader.h"

namespace clv::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRunsFolder = "clverdict-out";
constexpr uint64_t kRunsLookedBack = 20;

std::string numberedFolder(uint64_t number) {
  return std::string(kRunsFolder) + "/" + std::to_string(number);
}

uint64_t lastNumber() {
  constexpr size_t kMostDigits = 18;
  uint64_t last = 0;
  std::error_code missing;
  for (const fs::path& entry : fs::directory_iterator(kRunsFolder, missing)) {
    const std::string name = entry.filename();
    if (name.size() <= kMostDigits && name.find_first_not_of("0123456789") == std::string::npos)
      last = std::max<uint64_t>(last, std::stoull(name));
  }
  return last;
}

}  // namespace

void addOutOption(Parser& parser, std::string& folder) {
  parser.add(
      {"-o,--out", "DIR", "Write the results to this folder. The default is a new one in clverdict-out/."},
      folder);
}

void checkOutOption(const Parser& parser, const std::string& folder) {
  if (parser.given("--out") && folder.empty()) throwUsageError("--out needs a folder");
}

OutFolder::OutFolder(const std::string& given, bool resumes) : path_(given) {
  if (!given.empty()) return;
  number_ = lastNumber();
  std::error_code error;
  isNew_ = !resumes || number_ == 0;
  if (isNew_) {
    fs::create_directory(kRunsFolder, error);
    // Another run may take the same number just now.
    while (!error && !fs::create_directory(numberedFolder(++number_), error)) {
    }
  }
  if (error) throw std::system_error(error, std::string("give --out, as it cannot write ") + kRunsFolder);
  path_ = numberedFolder(number_);
}

OutFolder::~OutFolder() {
  std::error_code ignored;
  if (!isNew_ || fs::exists(path_ + store::kRunFile, ignored)) return;
  // A folder that holds anything else stays.
  for (const std::string& path : {path_ + "/.lock", path_}) fs::remove(path, ignored);
  if (!fs::is_symlink(kRunsFolder, ignored)) fs::remove(kRunsFolder, ignored);
}

void OutFolder::markAsLatest() const {
  if (number_ == 0) return;
  std::error_code ignored;  // a file system may have no links
  if (fs::is_symlink(kLatestRun, ignored)) fs::remove(kLatestRun, ignored);
  fs::create_directory_symlink(std::to_string(number_), kLatestRun, ignored);
}

std::string OutFolder::earlierRunLike(const store::Run& run) const {
  for (uint64_t back = 1; back < number_ && back <= kRunsLookedBack; ++back) {
    try {
      const store::Run earlier = store::readRun(numberedFolder(number_ - back));
      if (earlier.finished && earlier.shard == run.shard &&
          earlier.mergedFrom.empty() == run.mergedFrom.empty() &&
          earlier.options.paths == run.options.paths && earlier.options.filters == run.options.filters &&
          earlier.options.quick == run.options.quick && earlier.options.others == run.options.others &&
          earlier.options.replay == run.options.replay)
        return numberedFolder(number_ - back);
    } catch (const std::runtime_error&) {
      // The user has removed it.
    }
  }
  return "";
}

void OutFolder::conclude(const store::Folder& folder, std::ostream& out) const {
  const report::Overview overview = report::writeReports(folder);
  if (overview.run.finished) markAsLatest();
  out << report::endOfRun(overview, folder, earlierRunLike(overview.run));
}

}  // namespace clv::cli
