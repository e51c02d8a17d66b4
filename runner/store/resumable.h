// Which runs `run --resume` can finish.
#pragma once

#include <string>

#include "runner/store/figures.h"

namespace clv::store {

// Whether it is unfinished, and `run` wrote it. Each other command names itself among the options.
inline bool isResumable(const Run& run) {
  const auto& others = run.options.others;
  return !run.finished && run.mergedFrom.empty() && !others.contains("sweep") && !others.contains("hunt") &&
         !hasBenchmarks(run);
}

// For `run`, ahead of Folder::requireNoResults(). Throws std::runtime_error, which mentions --resume.
void requireNothingToResume(const std::string& folder);

}  // namespace clv::store
