// The options that decide how cases are judged.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "runner/model/case.h"
#include "runner/model/selection.h"

namespace clv::planner {
class Cache;
}

namespace clv::session {

struct Policy {
  uint64_t seed = 0;
  double timeoutSeconds = 15;  // of CPU time, for one build or one trial of a small kernel
  Selection selection;
  std::function<bool(size_t device, const std::string& id)> isSkipped;  // may be empty
  // Whether the baseline lists the case with this fault. May be empty.
  std::function<bool(size_t device, const std::string& id, Verdict verdict)> isKnownFault;
  // Takes a generated case that is not to wait for a hang in its batch, and gets no record there. May be
  // empty.
  std::function<void(size_t device, Case each)> handOff;
  // The time limit is too short to tell a slow driver from a hung one, so a timeout is excused.
  bool isBrief = false;
  bool keepsEveryPlan = false;  // and not only those that a retry needs
};

// With what the jobs of a command share.
struct Settings : Policy {
  unsigned jobs = 1;
  bool noCache = false;  // otherwise devices that look the same to the reference share their plans
  std::shared_ptr<planner::Cache> cache;  // between runs; may be null
};

}  // namespace clv::session
