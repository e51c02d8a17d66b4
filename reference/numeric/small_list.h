// A list of bounded length that never allocates.
#pragma once

#include <array>
#include <cstddef>

namespace clv {

template <typename T, size_t Capacity>
class SmallList {
 public:
  void push(const T& item) { items_[size_++] = item; }
  size_t size() const { return size_; }
  const T* begin() const { return items_.data(); }
  const T* end() const { return items_.data() + size_; }

 private:
  std::array<T, Capacity> items_;
  size_t size_ = 0;
};

}  // namespace clv
