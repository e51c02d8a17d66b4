#include "runner/tools/sweep/checker_pool.h"

#include <cstring>

#include "runner/tools/sweep/checker.h"

namespace clv::sweep {
namespace {

constexpr uint64_t kSamplesPerPiece = 1024;

}  // namespace

CheckerPool::CheckerPool(const Subject& subject, const Inputs& inputs, unsigned threads)
    : subject_(subject), inputs_(inputs), counts_(threads) {
  try {
    for (Counts& counts : counts_) threads_.emplace_back([this, &counts] { work(counts); });
  } catch (...) {
    stop();
    throw;
  }
}

CheckerPool::~CheckerPool() { stop(); }

void CheckerPool::check(size_t slot, size_t output, const Strip& strip, const uint8_t* values) {
  const uint64_t length = inputs_.areAllFloats() ? Block::kMost : kSamplesPerPiece;
  const unsigned bytes = bytesOf(subject_.outputs()[output].type);
  {
    const std::lock_guard lock(mutex_);
    for (uint64_t done = 0; done < strip.count; done += length, ++unfinished_[slot])
      pieces_.push_back(
          {slot, output, {strip.first + done, std::min(length, strip.count - done)}, values + done * bytes});
  }
  hasWork_.notify_all();
}

void CheckerPool::awaitSlot(size_t slot) {
  std::unique_lock lock(mutex_);
  hasRoom_.wait(lock, [&] { return unfinished_[slot] == 0 || failure_; });
  if (failure_) std::rethrow_exception(failure_);
}

Counts CheckerPool::finish() {
  for (size_t slot = 0; slot < kSlots; ++slot) awaitSlot(slot);
  stop();
  Counts total;
  for (const Counts& counts : counts_) total.add(counts);
  return total;
}

void CheckerPool::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  hasWork_.notify_all();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
}

bool CheckerPool::takeNext(const Piece* done, Piece& next) {
  std::unique_lock lock(mutex_);
  if (done != nullptr && --unfinished_[done->slot] == 0) hasRoom_.notify_one();
  hasWork_.wait(lock, [&] { return stopping_ || !pieces_.empty(); });
  if (stopping_) return false;
  next = pieces_.front();
  pieces_.pop_front();
  return true;
}

void CheckerPool::work(Counts& counts) {
  try {
    Counts own;  // on this thread's stack, so that it shares no cache line
    std::deque<Checker> checkers;
    for (size_t output = 0; inputs_.areAllFloats() && output < subject_.outputs().size(); ++output)
      checkers.emplace_back(subject_, output, own);
    Piece piece{};
    for (const Piece* done = nullptr; takeNext(done, piece); done = &piece) {
      if (checkers.empty()) {
        judgeEach(piece, own);
      } else {
        checkers[piece.output].check({static_cast<uint32_t>(piece.strip.first), Block::kMost},
                                     reinterpret_cast<const uint32_t*>(piece.values));
      }
    }
    counts = own;
  } catch (...) {
    const std::lock_guard lock(mutex_);
    failure_ = std::current_exception();
    hasRoom_.notify_one();
  }
}

void CheckerPool::judgeEach(const Piece& piece, Counts& counts) const {
  const unsigned bytes = bytesOf(subject_.outputs()[piece.output].type);
  for (uint64_t i = 0; i < piece.strip.count; ++i) {
    Observation sighting{piece.strip.first + i, piece.output};
    std::memcpy(&sighting.seen, piece.values + i * bytes, bytes);
    counts.add(subject_.judge(piece.output, inputs_.at(sighting.input), sighting.seen), sighting);
  }
}

}  // namespace clv::sweep
