// The folder of --out. By default each run gets a new one, so that no result is lost and none is in the way.
#pragma once

#include <cstdint>
#include <ostream>
#include <string>

#include "runner/cli/command_line.h"
#include "runner/store/folder.h"

namespace clv::cli {

// Leads to the default folder of the run that ended last.
constexpr const char* kLatestRun = "clverdict-out/latest";

void addOutOption(Parser& parser, std::string& folder);
// After parsing.
void checkOutOption(const Parser& parser, const std::string& folder);

class OutFolder {
 public:
  // With nothing `given`, it makes clverdict-out/N, or if it `resumes` takes the last of those.
  explicit OutFolder(const std::string& given, bool resumes = false);
  // Takes back a folder of its own that got no results.
  ~OutFolder();
  OutFolder(const OutFolder&) = delete;
  OutFolder& operator=(const OutFolder&) = delete;

  const std::string& path() const { return path_; }

  // Once it has all of its results: writes the reports, and says what they hold.
  void conclude(const store::Folder& folder, std::ostream& out) const;
  void markAsLatest() const;

 private:
  std::string earlierRunLike(const store::Run& run) const;

  std::string path_;
  uint64_t number_ = 0;  // 0 if it was given
  bool isNew_ = false;
};

}  // namespace clv::cli
