// The keeping of one launch, from reading its memory to the driver's answer.
#pragma once

#include <atomic>
#include <memory>
#include <span>

#include "runner/tools/record/layer/history.h"
#include "runner/tools/record/layer/snapshot.h"

namespace clv::record {

// The application's thread and ours may finish with it in either order. The last one settles it.
class Capture {
 public:
  Capture(History& history, Outline outline, bool isRequested, cl_command_queue queue,
          std::span<const cl_event> after);
  ~Capture();
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;

  // If the memory has been read, offers the launch to its history. False while it has not.
  bool tryToFinish();
  cl_event lastRead() const { return snapshot_->lastRead(); }  // until it has finished
  bool isKept() const { return isKept_; }
  void setAccepted() { wasAccepted_ = true; }

 private:
  void offer();

  History& history_;
  store::recording::StoredLaunch launch_;
  std::unique_ptr<Snapshot> snapshot_;
  History::Offer offer_;
  std::atomic<bool> isKept_ = false, wasAccepted_ = false;
};

}  // namespace clv::record
