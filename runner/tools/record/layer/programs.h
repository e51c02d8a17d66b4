// Follows the application's programs from their sources, through compiling and linking, to their kernels.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "runner/store/recording/recording.h"
#include "runner/tools/record/run_state.h"

namespace clv::record {

class Program {
 public:
  using Build = std::shared_ptr<const store::RecordedProgram>;

  // The application's, if it made the program from one.
  std::optional<std::string> source;
  // Why there is no build, if there is none.
  NoteKind gap = NoteKind::UnknownProgram;

  // What was last asked of the driver, which may yet refuse it.
  Build build() const;
  void setBuild(Build build);
  // Call it once the program is known to have built. Returns its id, unless its source is unknown.
  std::optional<std::string> keep();

 private:
  mutable std::mutex mutex_;
  Build build_;
  bool isKept_ = false;
};

}  // namespace clv::record
