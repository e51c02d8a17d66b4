#include "runner/session/work_queue.h"

#include <gtest/gtest.h>

namespace clv::session {
namespace {

class NumberedCases : public source::CaseSource {
 public:
  explicit NumberedCases(unsigned count) : count_(count) {}
  std::optional<Case> next() override {
    return next_ < count_ ? std::optional(Case{.id = std::to_string(next_++)}) : std::nullopt;
  }
  uint64_t estimateSize() override { return count_; }

 private:
  unsigned count_, next_ = 0;
};

Record largeRecordOf(const WorkQueue::Task& task) {
  Record record{.result = {.id = task.batch().front().id}};
  record.result.outcome.details.buildLog.resize(1 << 20);
  return record;
}

TEST(WorkQueue, ASlowBatchHoldsUpNoOtherAndTheOrderStays) {
  constexpr unsigned kCases = 30;
  NumberedCases cases(kCases);
  source::Batches batches(cases);
  std::vector<std::string> delivered;
  const Listener listener{.onRecords = [&](std::vector<Record>& records, const std::string& /*fingerprint*/) {
    delivered.push_back(records.at(0).result.id);
    return true;
  }};
  WorkQueue queue(batches, listener, 2);
  const WorkQueue::Task slow = queue.take().value();
  for (unsigned i = 1; i < kCases; ++i) {
    const WorkQueue::Task task = queue.take().value();
    queue.finish(task, {largeRecordOf(task)});
  }
  EXPECT_TRUE(delivered.empty());
  queue.finish(slow, {largeRecordOf(slow)});
  EXPECT_FALSE(queue.take());
  ASSERT_EQ(delivered.size(), kCases);
  for (unsigned i = 0; i < kCases; ++i) EXPECT_EQ(delivered[i], std::to_string(i));
}

}  // namespace
}  // namespace clv::session
