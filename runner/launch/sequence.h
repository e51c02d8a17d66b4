// Several launches over shared buffers, as their owner has declared them.
#pragma once

#include <optional>

#include "runner/launch/attempt.h"
#include "runner/launch/coverage.h"
#include "runner/launch/explanation.h"

namespace clv::launch {

struct SequenceRun {
  Plan::Outlook outlook = Plan::Outlook::Pass;
  Explanation explanation;
  // The rest only if every step is defined.
  std::optional<PlannedTrial> planned;
  Attempt whole;  // as if it were one launch, whose arguments are the buffers
  Coverage coverage;
};

// Throws std::invalid_argument if the sequence does not fit the program.
SequenceRun runSequence(const SearchRequest& request, const LaunchPin& sequence);
// The same without the machine: `planned` has only its trial and its description.
SequenceRun stageSequence(const SearchRequest& request, const LaunchPin& sequence);

}  // namespace clv::launch
