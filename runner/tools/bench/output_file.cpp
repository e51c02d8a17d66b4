#include "runner/tools/bench/output_file.h"

#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "runner/base/files.h"
#include "runner/tools/bench/harness.h"

namespace clv::bench {

namespace fs = std::filesystem;

OutputFile::OutputFile(const std::string& path, bool isJson) : path_(path), draft_(path), isJson_(isJson) {
  if (path.empty() || path.starts_with("/dev/") || path.starts_with("/proc/") || fs::is_fifo(path)) return;
  path_ = fs::weakly_canonical(path);
  draft_ = path_ + WholeFile::kDraftSuffix;
}

void OutputFile::open() {
  if (draft_ == path_) return;
  if (fs::is_directory(path_) || !std::ofstream(draft_)) throw std::runtime_error("cannot write " + path_);
  isOpen_ = true;
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  if (isOpen_) fs::remove(draft_, ignored);
}

void OutputFile::commit(bool wasStopped) {
  if (!isOpen_) return;
  // The harness does not notice a full disk, but one more byte does.
  std::string end;
  if (isJson_) end = wasStopped ? loadHarness().endOfJson() : "\n";
  if (!(std::ofstream(draft_, std::ios::app) << end << std::flush))
    throw std::runtime_error("cannot write " + path_);
  fs::rename(draft_, path_);
}

}  // namespace clv::bench
