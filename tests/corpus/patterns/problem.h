// Lets a sequential version be textbook loops over arrays. A case of the skeletons or of PolyBench holds
// `batch` problems end to end, and in each of those `lanes` more that are interleaved.
#pragma once

#include <map>
#include <set>

#include "tests/corpus/patterns/sequential.h"

namespace clv::patterns {

// One problem's part of a buffer, as a vector or as a matrix by rows.
template <typename T>
class Array {
 public:
  Array(std::vector<T>& buffer, size_t first, size_t stride, int columns)
      : buffer_(buffer), first_(first), stride_(stride), columns_(columns) {}

  T& operator[](int i) const { return buffer_.at(first_ + i * stride_); }
  T& operator()(int row, int column) const { return (*this)[row * columns_ + column]; }

 private:
  std::vector<T>& buffer_;
  size_t first_, stride_;
  int columns_;
};

template <typename T>
class Problem {
 public:
  explicit Problem(Run& run) : run_(run), batch_(run.number("batch")), lanes_(run.number("lanes")) {}

  int size(const char* variable) const { return run_.number(variable); }
  std::string word(const char* variable) const { return run_.variable(variable); }
  T constant(const char* variable) const { return static_cast<T>(std::stod(word(variable))); }
  T argument(const char* name) const { return run_.scalar<T>(name); }

  Array<T> input(const char* name, int columns = 1) {
    std::vector<T>& buffer = contentsOf(name);
    return {buffer, buffer.size() / batch_ * (current_ / lanes_) + current_ % lanes_, lanes_, columns};
  }
  // Starts as the buffer does, and is expected in it at the end.
  Array<T> output(const char* name, int columns = 1) {
    outputs_.insert(name);
    return input(name, columns);
  }
  // A buffer of scalars that serves every problem.
  Array<T> common(const char* name, int columns = 1) { return {contentsOf(name), 0, 1, columns}; }

  void solveEach(void (*algorithm)(Problem&)) {
    for (current_ = 0; current_ < batch_ * lanes_; ++current_) algorithm(*this);
    for (const std::string& name : outputs_) run_.expect(name, buffers_.at(name));
  }

 private:
  std::vector<T>& contentsOf(const char* name) {
    const auto [entry, isNew] = buffers_.try_emplace(name);
    if (!isNew) return entry->second;
    for (const Number value : run_.numbers(name)) {
      const bool mayWrap = std::is_integral_v<T> && value > 0;
      entry->second.push_back(mayWrap ? static_cast<T>(static_cast<uint64_t>(value)) : static_cast<T>(value));
    }
    return entry->second;
  }

  Run& run_;
  size_t batch_, lanes_, current_ = 0;
  std::map<std::string, std::vector<T>> buffers_;
  std::set<std::string> outputs_;
};

// Runs a generic lambda on each problem. Halves, whose inputs keep them exact, are computed as floats, and
// every integer type as the widest.
template <typename Generic>
void solve(Run& run) {
  const std::string type = run.variable("T");
  if (type == "double") {
    Problem<double>(run).solveEach(Generic{});
  } else if (type == "float" || type == "half") {
    Problem<float>(run).solveEach(Generic{});
  } else {
    Problem<int64_t>(run).solveEach(Generic{});
  }
}

template <typename Generic>
Algorithm textbook(const char* subject, Generic) {
  return {subject, solve<Generic>};
}

}  // namespace clv::patterns
