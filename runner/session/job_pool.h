// Judges every batch on every device, several batches at a time.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runner/session/fingerprint.h"
#include "runner/session/job.h"
#include "runner/source/batches.h"

namespace clv::session {

// Called by one thread at a time. If one throws, the run stops.
struct Listener {
  // As soon as a batch is, with the number of its programs. May be empty.
  std::function<void(size_t programs)> onBatchDone;
  // A batch's records, in the order of the batches whatever the jobs. False asks for no more.
  std::function<bool(std::vector<Record>& records, const std::string& fingerprint)> onRecords;
};

// To be used on the thread that made it.
class JobPool {
 public:
  // Probes each device, which completes its profile. Throws HostFault.
  JobPool(const std::vector<Device>& devices, Settings settings);

  std::vector<Device> devices() const { return devicesOf(targets_); }

  // What run() would give with the batch's records. It builds nothing but probes.
  std::string fingerprint(const Batch& batch, const EarlierIncludes& earlier);

  // False if the listener stopped it before the end.
  bool run(source::Batches& batches, const Listener& listener);

 private:
  Settings settings_;
  Targets targets_;
  Job first_;  // warm from the probes
};

}  // namespace clv::session
