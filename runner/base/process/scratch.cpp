#include "runner/base/process/scratch.h"

#include <cerrno>
#include <cstdlib>
#include <filesystem>

namespace clv::process {

ScratchFolder::ScratchFolder()
    : path_(std::filesystem::absolute(std::filesystem::temp_directory_path() / "clverdict-XXXXXX")) {
  if (mkdtemp(path_.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), "cannot create " + path_ + " (set TMPDIR)");
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace clv::process
