// Passes on numbered results in the order of their numbers, whenever each is finished.
#pragma once

#include <cstdint>
#include <map>
#include <utility>

namespace clv {

// The caller does the locking.
template <class Item>
class InOrder {
 public:
  explicit InOrder(uint64_t first = 0) : next_(first) {}

  // Calls `deliver` with each item that no longer waits for an earlier one.
  template <class Deliver>
  void add(uint64_t number, Item item, Deliver deliver) {
    waiting_.emplace(number, std::move(item));
    for (; auto ready = waiting_.extract(next_); ++next_) deliver(ready.mapped());
  }

  // The first number that has not been delivered.
  uint64_t next() const { return next_; }
  const std::map<uint64_t, Item>& waiting() const { return waiting_; }

 private:
  uint64_t next_;
  std::map<uint64_t, Item> waiting_;
};

}  // namespace clv
