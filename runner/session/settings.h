// The options that decide how cases are run.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "runner/source/unit.h"

namespace clv::planner {
class Cache;
}

namespace clv::session {

struct Settings {
  uint64_t seed = 0;
  unsigned jobs = 1;
  double timeoutSeconds = 15;  // of CPU time, for one build or one trial of a small kernel
  bool noCache = false;        // otherwise devices that look the same to the reference share their plans
  source::Selection selection;
  std::function<bool(size_t device, const std::string& id)> isSkipped;  // may be empty
  bool retriesTimeouts = true;            // off for a first look under short limits
  std::shared_ptr<planner::Cache> cache;  // between runs; may be null
};

}  // namespace clv::session
