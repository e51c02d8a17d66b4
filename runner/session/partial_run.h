// runUnit() for a caller whose time may run out at any moment.
#pragma once

#include <set>
#include <vector>

#include "runner/session/unit_run.h"

namespace clv::session {

struct PartialRun {
  std::vector<Record> records;   // of the cases that were attempted, in their order
  std::set<size_t> unconfirmed;  // of `records`: faults whose retry did not end
  bool wasInterrupted = false;   // the workers may then be in the midst of a request
};

// An interrupt or a deadline ends it with what it has. Each fault of a file is tried again before the next
// kernel starts. A probe of the driver is asked only once, so it has a time limit of its own.
PartialRun runUnitUntilInterrupted(const Task& task, const Bench& bench, double probeSeconds);

}  // namespace clv::session
