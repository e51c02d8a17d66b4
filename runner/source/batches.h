// Puts together the cases that go to a driver together.
#pragma once

#include <deque>
#include <memory>

#include "runner/model/selection.h"
#include "runner/source/case_source.h"

namespace clv::source {

class Batches {
 public:
  // Generated cases that need the same of a device go together, as a build costs far more than a launch.
  static constexpr size_t kGeneratedCases = 32;

  // Only the shard's part of `cases`, which must outlive it.
  explicit Batches(CaseSource& cases, Shard shard = {}, size_t mostGenerated = kGeneratedCases)
      : cases_(cases), shard_(shard), mostGenerated_(mostGenerated) {}

  // Generated cases change places only among those of one file, and others not at all.
  std::optional<Batch> next();
  // Of the cases.
  uint64_t estimateSize() { return (cases_.estimateSize() + shard_.count - 1) / shard_.count; }

 private:
  // Null at the end.
  const Case* peek();
  Case take();
  void batchGeneratedCases();

  CaseSource& cases_;
  Shard shard_;
  size_t mostGenerated_;
  std::optional<Case> ahead_;
  std::deque<Batch> ready_;
  bool anyShardHasWork_ = false;
};

}  // namespace clv::source
