// Keeps the files that a source includes, and puts them back when it is built again.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include <vector>
#include "reference/frontend/compile.h"
#include "runner/base/process/scratch.h"
#include "runner/model/case.h"

namespace clv::session {

constexpr uint64_t kIncludedBytesLimit = 64 << 20;  // of one program

// With the files that Clang opened. Those that the source names by an absolute path are left where they are.
std::shared_ptr<const Program> withIncludes(std::shared_ptr<const Program> program,
                                            const frontend::Lookups& lookups);

// Those others.
std::vector<std::string> filesNamedAbsolutely(const Program& program, const frontend::CompileRequest& request,
                                              const frontend::Lookups& lookups);

// Copies of the included files of one program at a time, in a temporary folder.
class RestoredIncludes {
 public:
  // Points the request's path, -I options and rule at the copies.
  void restore(const Program& program, frontend::CompileRequest& request);

  // Empty before restore(). It then stays the same, so that a sandbox need not change.
  std::string root() const { return folder_ ? folder_->path() : ""; }

 private:
  std::optional<process::ScratchFolder> folder_;
  std::optional<std::map<std::string, std::string>> files_;
};

// Leaves in the outcome's texts the paths that the files had before they were restored under `root`.
void hideRestoredRoot(const std::string& root, Outcome& outcome);

}  // namespace clv::session
