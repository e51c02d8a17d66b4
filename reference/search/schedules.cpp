#include "reference/search/schedules.h"

#include <algorithm>

#include "reference/machine/outputs.h"

namespace clv::search {
namespace {

using Outputs = std::vector<machine::Output>;
using GroupSize = std::array<uint64_t, 3>;

constexpr uint32_t kOrders = 4;
constexpr size_t kMostGroupSizes = 64;
constexpr uint64_t kLargestSingleGroup = 1 << 14;

Outputs outputsOf(machine::Execution& execution, const Attempt& attempt, size_t argument) {
  Outputs outputs;
  if (attempt.contents[argument]) {
    forEachOutput(execution.memory[argument], attempt.contents[argument]->layout(),
                  [&](const machine::Output& output) { outputs.push_back(output); });
  }
  return outputs;
}

bool haveSamePlaces(const Outputs& a, const Outputs& b) {
  return std::ranges::equal(a, b, [](const auto& x, const auto& y) {
    return x.offset == y.offset && bytesOf(x.type) == bytesOf(y.type);
  });
}

bool haveSameValues(const Outputs& a, const Outputs& b) {
  return std::ranges::equal(a, b, [](const auto& x, const auto& y) {
    return x.allowed == y.allowed ||
           (x.allowed.isExact() && y.allowed.isExact() && x.allowed.bits == y.allowed.bits);
  });
}

// Empty unless all are exact, and of one width.
std::vector<uint64_t> sortedValuesOf(const Outputs& outputs) {
  std::vector<uint64_t> values;
  for (const machine::Output& output : outputs) {
    if (!output.allowed.isExact() || bytesOf(output.type) != bytesOf(outputs.front().type)) return {};
    values.push_back(output.allowed.bits);
  }
  std::ranges::sort(values);
  return values;
}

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
  if (!sizes || (!sizes->empty() && !execution.printed.empty())) {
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
      if (!haveSamePlaces(own, others) || !haveSameValues(own, others))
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
  invocation.order = 0;
  machine::Execution first = machine::execute(space.prepared, invocation);
  invocation.isTraced = false;
  const size_t count = first.memory.size();
  std::vector<Outputs> outputs(count);
  std::vector<std::vector<uint64_t>> permuted(count);
  std::vector<bool> differs(count);
  for (size_t i = 0; i < count && !first.finding; ++i)
    permuted[i] = sortedValuesOf(outputs[i] = outputsOf(first, attempt, i));
  for (uint32_t order = 1; order < kOrders && !first.finding; ++order) {
    invocation.order = order;
    machine::Execution other = machine::execute(space.prepared, invocation);
    absorb(other, first);
    first.roundsInOrder |= other.roundsInOrder;
    for (size_t i = 0; i < count && !first.finding; ++i) {
      const Outputs others = outputsOf(other, attempt, i);
      if (!haveSamePlaces(outputs[i], others))
        first.finding = undecided(space, "the order of atomics decides where it writes");
      differs[i] = differs[i] || !haveSameValues(outputs[i], others);
      if (permuted[i] != sortedValuesOf(others)) permuted[i].clear();
    }
  }
  first.steps += attempt.execution.steps;
  attempt.execution.steps = first.steps;
  // One order that is undefined is a fact. Any other trouble says no more than the first run did.
  if (first.finding && !first.finding->isUndefined()) return;

  for (size_t i = 0; i < count && !first.finding; ++i) {
    const bool rounds = first.roundsInOrder &&
                        std::ranges::any_of(outputs[i], [](const auto& each) { return isFloat(each.type); });
    if (!differs[i] || rounds) permuted[i].clear();
    if (!differs[i] && !rounds) continue;
    for (const machine::Output& output : outputs[i])
      first.memory[i].storage.store(output.offset, bytesOf(output.type), Lane::unknown(Cause::AtomicOrder));
  }
  first.usesPracticalBounds = true;
  attempt.execution = std::move(first);
  attempt.permuted = std::move(permuted);
}

}  // namespace clv::search
