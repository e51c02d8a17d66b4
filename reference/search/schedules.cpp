#include "reference/search/schedules.h"

#include <algorithm>

#include "reference/machine/outputs.h"
#include "reference/numeric/float_set.h"
#include "reference/numeric/lane_ops.h"

namespace clv::search {
namespace {

using Outputs = std::vector<machine::Output>;
using GroupSize = std::array<uint64_t, 3>;

constexpr uint32_t kOrders = 4;
constexpr size_t kMostGroupSizes = 64, kLongestRecord = 16;
constexpr uint64_t kLargestSingleGroup = 1 << 14;

Outputs outputsOf(machine::Execution& execution, const Attempt& attempt, size_t argument) {
  Outputs outputs;
  if (attempt.contents[argument]) {
    forEachOutput(execution.memory[argument], attempt.contents[argument]->layout(),
                  [&](const machine::Output& output) {
                    if (output.values > 0) outputs.push_back(output);
                  });
  }
  return outputs;
}

bool haveSamePlaces(const Outputs& a, const Outputs& b) {
  return std::ranges::equal(a, b, [](const auto& x, const auto& y) {
    return x.offset == y.offset && bytesOf(x.type) == bytesOf(y.type);
  });
}

bool isSameValue(const machine::Output& a, const machine::Output& b) {
  return a.allowed == b.allowed ||
         (a.allowed.isExact() && b.allowed.isExact() && a.allowed.bits == b.allowed.bits);
}

// As two bounds on one float sum do.
bool overlap(const machine::Output& a, const machine::Output& b) {
  if (a.allowed.kind != Kind::Floats || b.allowed.kind != Kind::Floats) return false;
  const FloatInterval x = floatsOf(formatOf(a.type), a.allowed).ends(),
                      y = floatsOf(formatOf(a.type), b.allowed).ends();
  return x.lo <= y.hi && y.lo <= x.hi;
}

std::vector<ValueRecord> sortedRecordsOf(const Outputs& outputs, size_t length) {
  std::vector<ValueRecord> records(outputs.size() / length);
  for (size_t i = 0; i < outputs.size(); ++i) records[i / length].push_back(outputs[i].allowed.bits);
  std::ranges::sort(records);
  return records;
}

// One buffer, as the orders leave it.
class BufferInOrders {
 public:
  BufferInOrders(Outputs first, machine::Object& object, const machine::Trace& trace)
      : outputs_(std::move(first)), object_(object) {
    for (size_t length = 1; length <= kLongestRecord && !outputs_.empty(); ++length) {
      if (outputs_.size() % length == 0 && hasOneWriterForEach(length, trace))
        recordLengths_.push_back(length);
    }
  }

  // False if it was written in other places.
  bool add(const Outputs& others, bool hasSameShareOfWork) {
    if (!haveSamePlaces(outputs_, others)) return false;
    for (size_t i = 0; i < others.size(); ++i) {
      Lane& own = outputs_[i].allowed;
      if (overlap(outputs_[i], others[i])) {
        own = join(others[i].type, own, others[i].allowed);
      } else {
        differs_ |= !isSameValue(outputs_[i], others[i]);
      }
      if (!own.isExact() || !others[i].allowed.isExact()) recordLengths_.clear();
    }
    // Where work-items take their jobs from a queue, each may get any number of them.
    std::erase_if(recordLengths_, [&](size_t length) {
      return !hasSameShareOfWork || sortedRecordsOf(outputs_, length) != sortedRecordsOf(others, length);
    });
    return true;
  }

  // Stores what any order may leave. Returns the records, if it is a permutation of them.
  std::vector<ValueRecord> conclude() {
    for (const machine::Output& output : outputs_) {
      if (differs_ || output.allowed.kind == Kind::Floats)
        object_.storage.store(output.offset, bytesOf(output.type),
                              differs_ ? Lane::unknown(Cause::AtomicOrder) : output.allowed);
    }
    if (!differs_ || recordLengths_.empty()) return {};
    return sortedRecordsOf(outputs_, recordLengths_.back());
  }

 private:
  bool hasOneWriterForEach(size_t length, const machine::Trace& trace) const {
    const auto writerOf = [&](size_t i) { return trace.cellOf(object_, outputs_[i].offset).writer; };
    for (size_t i = 1; i < outputs_.size(); ++i) {
      if (i % length != 0 && (writerOf(i) == 0 || writerOf(i) != writerOf(i - 1))) return false;
    }
    return true;
  }

  Outputs outputs_;
  machine::Object& object_;
  std::vector<size_t> recordLengths_;  // for which every order so far gives a permutation
  bool differs_ = false;
};

machine::Finding undecided(const SearchSpace& space, std::string message) {
  return {.problem = machine::Problem::Undecided,
          .message = std::move(message),
          .function = space.request.kernel.function};
}

// Besides groups of one. Nothing if they are too many to try.
std::optional<std::vector<GroupSize>> groupSizesToTry(const SearchSpace& space, const NDRange& range) {
  if (space.use.usesSubGroups) return std::nullopt;
  if (!space.use.knowsItsGroup) {
    // No barrier orders groups of one, and any two work-items that disagree on one do so in a single group.
    if (!space.prepared.waits) return std::vector<GroupSize>{};
    return range.workItems() <= kLargestSingleGroup ? std::optional(std::vector{range.global}) : std::nullopt;
  }
  const auto isLocal = [](const ir::Parameter& each) { return each.space == ir::Space::Local; };
  if (!space.request.kernel.uniformGroups || std::ranges::any_of(space.parameters, isLocal))
    return std::nullopt;
  std::vector<GroupSize> sizes{{1, 1, 1}};
  for (unsigned d = 0; d < range.dimensions; ++d) {
    for (GroupSize size : std::vector(sizes)) {
      const uint64_t most =
          std::min(range.global[d], space.request.profile.maxWorkGroupSize / (size[0] * size[1]));
      for (size[d] = 2; size[d] <= most; ++size[d]) {
        if (range.global[d] % size[d] == 0) sizes.push_back(size);
      }
    }
    if (sizes.size() > kMostGroupSizes) return std::nullopt;
  }
  sizes.erase(sizes.begin());
  return sizes;
}

// The steps and the room that `other` took count for `execution` too.
void absorb(const machine::Execution& other, machine::Execution& execution) {
  execution.steps += other.steps;
  if (other.finding) {
    execution.finding = other.finding;
    return;
  }
  for (size_t i = 0; i < execution.memory.size(); ++i)
    execution.memory[i].extent = std::max(execution.memory[i].extent, other.memory[i].extent);
}

}  // namespace

void requireSameInEveryGroup(const SearchSpace& space, machine::Invocation invocation, Attempt& attempt) {
  machine::Execution& execution = attempt.execution;
  if (execution.finding) return;
  const std::optional<std::vector<GroupSize>> sizes = groupSizesToTry(space, invocation.range);
  const bool canTryOthers = execution.printed.empty() && invocation.sample.empty() && sizes &&
                            sizes->size() * execution.steps <= 2 * kFixedSteps;
  if (!sizes || !(sizes->empty() || canTryOthers)) {
    execution.finding = undecided(space, "not every local size that the driver may pick can be tried");
    return;
  }
  invocation.isTraced = false;
  for (const GroupSize& size : *sizes) {
    invocation.range.local = size;
    machine::Execution other = machine::execute(space.prepared, invocation);
    absorb(other, execution);
    for (size_t i = 0; i < execution.memory.size() && !execution.finding; ++i) {
      const Outputs own = outputsOf(execution, attempt, i), others = outputsOf(other, attempt, i);
      if (!haveSamePlaces(own, others) || !std::ranges::equal(own, others, isSameValue))
        execution.finding = undecided(space, "the result depends on the local size that the driver picks");
    }
    if (execution.finding) return;
  }
}

void compareOrders(const SearchSpace& space, machine::Invocation invocation, Attempt& attempt) {
  const std::optional<machine::Finding>& finding = attempt.execution.finding;
  if (space.request.program.floats.waivers.has(Contested::UsualOrder) || space.use.prints ||
      (finding && finding->isUndefined()))
    return;
  // The orders vary no local size, so it must not matter.
  if (attempt.setup.localIsNull && (space.use.knowsItsGroup || space.prepared.waits)) return;
  invocation.order = 0;
  machine::Execution first = machine::execute(space.prepared, invocation);
  invocation.isTraced = false;
  if (attempt.setup.localIsNull && invocation.range.workItems() <= kLargestSingleGroup)
    invocation.range.local = invocation.range.global;
  std::vector<BufferInOrders> buffers;
  for (size_t i = 0; i < first.memory.size() && !first.finding; ++i)
    buffers.emplace_back(outputsOf(first, attempt, i), first.memory[i], *first.trace);
  for (uint32_t order = 1; order < kOrders && !first.finding; ++order) {
    invocation.order = order;
    machine::Execution other = machine::execute(space.prepared, invocation);
    absorb(other, first);
    for (size_t i = 0; i < buffers.size() && !first.finding; ++i) {
      if (!buffers[i].add(outputsOf(other, attempt, i), other.shareOfAtomics == first.shareOfAtomics))
        first.finding = undecided(space, "the order of atomics decides where it writes");
    }
  }
  first.steps += attempt.execution.steps;
  attempt.execution.steps = first.steps;
  // One order that is undefined is a fact. Any other trouble says no more than the first run did.
  if (first.finding && !first.finding->isUndefined()) return;

  for (BufferInOrders& buffer : buffers) attempt.permuted.push_back(buffer.conclude());
  first.usesPracticalBounds = true;
  attempt.execution = std::move(first);
}

}  // namespace clv::search
