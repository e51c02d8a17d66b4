// Several launches over shared buffers, as their owner has declared them.
#pragma once

#include <optional>

#include "reference/search/attempt.h"
#include "reference/search/coverage.h"
#include "reference/search/explanation.h"

namespace clv::search {

struct SequenceRun {
  Plan::Outlook outlook = Plan::Outlook::Pass;
  Explanation explanation;
  // The rest only if every step is defined.
  std::optional<PlannedTrial> planned;
  Attempt whole;  // as if it were one launch, whose arguments are the buffers
  Coverage coverage;
  std::optional<Origin> origin;
};

// Throws std::invalid_argument if the sequence does not fit the program.
SequenceRun runSequence(const SearchRequest& request, const LaunchSpec& sequence);
// The same without the machine: `planned` has only its trial and its spec.
SequenceRun stageSequence(const SearchRequest& request, const LaunchSpec& sequence);

}  // namespace clv::search
