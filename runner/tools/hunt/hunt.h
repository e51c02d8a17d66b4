// Tries batches until the time is up, and spends part of it on shrinking their faults.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "runner/base/clock.h"
#include "runner/session/policy.h"
#include "runner/tools/hunt/candidates.h"
#include "runner/tools/hunt/fault_files.h"

namespace clv::hunt {

struct Request {
  session::Settings settings;
  Clock::time_point start;
  double seconds = 300;
  uint64_t first = 0, count = UINT64_MAX;  // of the batches
  bool shrinks = true;
  double probeSeconds = 0;  // what a device's probes took, as a first measure of its speed
};

// Called by one thread at a time. If one throws, the hunt stops.
struct Listener {
  // A batch's records, in the order of the batches.
  std::function<void(const std::vector<Record>&)> onRecords;
  std::function<void(const Fault&)> onFault, onShrunk;
};

// Cases that are a `skip` for lack of time.
struct SkippedForTime {
  uint64_t unawaited = 0;    // may be hangs
  uint64_t unconfirmed = 0;  // went wrong once, and were not tried again
};

struct Summary {
  Faults faults;
  uint64_t next = 0;  // the first batch without a record
  SkippedForTime skippedForTime;
  bool interrupted = false;
};

// The devices must have been probed. An interrupt ends it early, with all that was finished handed over.
void hunt(const Request& request, const std::vector<Device>& devices, Candidates& candidates,
          const FaultFiles& files, const Listener& listener, Summary& summary);

}  // namespace clv::hunt
