// One kernel's part of the recording. Other threads, other processes and earlier runs share it, so what is in
// the folder decides; this object only knows enough to pass over most launches without looking.
#pragma once

#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "runner/store/recording/fields.h"
#include "runner/tools/record/layer/choice.h"
#include "runner/tools/record/layer/omission.h"

namespace clv::record {

class History {
 public:
  // What came of offering a launch.
  struct Offer {
    bool isKept = false;  // it, or one that equals it
    std::string added;    // the name of its file, if it is new
    std::optional<Omission> omission;
  };

  History(std::string id, std::string kernel) : id_(std::move(id)), kernel_(std::move(kernel)) {}

  // For each launch. The first one enters the kernel in the recording.
  void count();
  // Whether the latest launch is worth reading its memory.
  bool wants(const Traits& traits);
  // Writes the launch before it runs, so that it is there after a crash.
  Offer offer(store::recording::StoredLaunch launch, const std::vector<std::string>& contents);
  // Once the driver has answered, removes the launch if it was refused, or else any that it displaces.
  void settle(const Offer& offer, bool wasAccepted);
  void omit(Omission omission);

 private:
  void learn(const std::vector<store::recording::StoredLaunch>& launches);

  const std::string id_, kernel_;
  std::mutex mutex_;
  std::vector<Traits> kept_;
  std::set<Omission> omissions_;
  uint64_t launches_ = 0;
  uint64_t fruitlessReads_ = 0;
};

}  // namespace clv::record
