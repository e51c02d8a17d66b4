// The threads that check results while the device works on the next ones.
#pragma once

#include <array>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "runner/tools/sweep/counts.h"
#include "runner/tools/sweep/inputs.h"

namespace clv::sweep {

// Places for a launch's results: one being started, one being written, and two being checked.
constexpr size_t kSlots = 4;

class CheckerPool {
 public:
  // The subject and the inputs must outlive it, as must the values that it is given.
  CheckerPool(const Subject& subject, const Inputs& inputs, unsigned threads);
  ~CheckerPool();

  void check(size_t slot, size_t output, const Strip& strip, const uint8_t* values);
  // These wait, and throw what a thread has thrown.
  void awaitSlot(size_t slot);
  Counts finish();

 private:
  struct Piece {
    size_t slot, output;
    Strip strip;
    const uint8_t* values;
  };

  void work(Counts& counts);
  // Says that `done` is, if it is not null. False when there will be no more.
  bool takeNext(const Piece* done, Piece& next);
  void judgeEach(const Piece& piece, Counts& counts) const;
  void stop();

  const Subject& subject_;
  const Inputs& inputs_;
  std::mutex mutex_;
  std::condition_variable hasWork_, hasRoom_;
  std::deque<Piece> pieces_;
  std::array<size_t, kSlots> unfinished_{};
  bool stopping_ = false;
  std::exception_ptr failure_;
  std::vector<Counts> counts_;  // by thread
  std::vector<std::thread> threads_;
};

}  // namespace clv::sweep
