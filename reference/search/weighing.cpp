#include "reference/search/weighing.h"

#include <algorithm>
#include <bitset>

#include "reference/machine/outputs.h"
#include "reference/numeric/lane_ops.h"
#include "reference/search/random.h"

namespace clv::search {
namespace {

class Scales {
 public:
  explicit Scales(Attempt& attempt) : attempt_(attempt), trace_(attempt.execution.trace.get()) {}

  void add(size_t argument, const machine::Output& output) {
    const machine::Object& object = attempt_.execution.memory[argument];
    attempt_.written += output.values;
    if (output.values == 0) return;
    const bool isPermuted = argument < attempt_.permuted.size() && !attempt_.permuted[argument].empty();
    if (!isPermuted && !isPinned(output.allowed, output.type)) return addLoose(object, output.allowed);
    attempt_.pinned += output.values;
    const machine::Source source = trace_ != nullptr ? trace_->cellOf(object, output.offset).source : 0;
    if (!addSource(source)) return;
    std::array<uint8_t, 8> before{};
    attempt_.contents[argument]->fill(output.offset, std::span(before).first(bytesOf(output.type)));
    if (isPermuted || !allows(output.allowed, output.type, std::bit_cast<uint64_t>(before)))
      addChange(source, isPermuted ? output.offset : output.allowed.bits);
  }

  void add(size_t index, const builtins::Printed& printed) {
    if (std::ranges::all_of(printed.pieces, [](const auto& piece) { return piece.text.empty(); })) return;
    attempt_.written += 1;
    if (!builtins::isPinned(printed)) return;
    attempt_.pinned += 1;
    const machine::Source source =
        trace_ != nullptr && index < trace_->printed.size() ? trace_->printed[index] : 0;
    if (addSource(source)) addChange(source, index);
  }

  Weight take() { return {variety_.count(), std::move(sources_)}; }

 private:
  void addLoose(const machine::Object& object, const Lane& lane) {
    if (!attempt_.firstLoose) attempt_.firstLoose = lane;
    if (attempt_.firstUninitialised || !lane.isVoid() || lane.cause != Cause::Uninitialised) return;
    attempt_.firstUninitialised = lane;
    attempt_.uninitialisedIn = object.name;
  }

  // Whether it would be news that the value has changed. The score tells only so many changes apart.
  bool addSource(machine::Source source) {
    if (source != 0 && (sources_.empty() || sources_.back() != source)) sources_.push_back(source);
    return attempt_.changed < variety_.size() || (machine::isComputed(source) && !attempt_.changesComputed);
  }

  void addChange(machine::Source source, uint64_t value) {
    ++attempt_.changed;
    attempt_.changesComputed |= machine::isComputed(source);
    variety_.set(mixBits(value, 0) % variety_.size());
  }

  Attempt& attempt_;
  const machine::Trace* trace_;
  std::bitset<256> variety_;
  std::vector<machine::Source> sources_;
};

bool isPartlyWritten(machine::Object& object) {
  if (object.space != ir::Space::Local) return false;
  uint64_t bytes = 0;
  object.storage.forEachWritten(
      [&](uint64_t /*offset*/, const machine::Piece& piece) { bytes += piece.bytes; });
  return bytes > 0 && bytes < object.extent;
}

}  // namespace

Weight weighOutputs(Attempt& attempt) {
  Scales scales(attempt);
  for (size_t i = 0; i < attempt.contents.size(); ++i) {
    if (!attempt.contents[i]) continue;
    const double pinnedBefore = attempt.pinned;
    forEachOutput(attempt.execution.memory[i], attempt.contents[i]->layout(),
                  [&](const machine::Output& output) { scales.add(i, output); });
    attempt.mixesUninitialised |= attempt.pinned > pinnedBefore && attempt.firstUninitialised &&
                                  attempt.uninitialisedIn == attempt.execution.memory[i].name;
  }
  for (size_t i = 0; i < attempt.execution.printed.size(); ++i) scales.add(i, attempt.execution.printed[i]);
  attempt.leavesLocalGaps =
      attempt.firstUninitialised && (std::ranges::any_of(attempt.execution.variables, isPartlyWritten) ||
                                     std::ranges::any_of(attempt.execution.memory, isPartlyWritten));
  return scales.take();
}

void observeOperations(const KernelUse& use, const std::vector<machine::Source>& sources, Attempt& attempt) {
  const machine::Trace& trace = *attempt.execution.trace;
  const std::vector<bool> observed = trace.operationsBehind(sources);
  attempt.shown = trace.facets;
  attempt.gaps = trace.gaps;
  attempt.usesBarrier = trace.usesBarrier;
  size_t count = 0, values = 0, hiddenValues = 0;
  for (const Operation& operation : use.operations) {
    uint8_t& shown = attempt.shown[operation.index];
    values += operation.makesValue ? 1 : 0;
    if (observed[operation.index]) {
      shown |= Attempt::kObserved;
      ++count;
      continue;
    }
    // A comparison that keeps a store from happening is checked too: the place must keep its contents.
    if (operation.instruction->op != ir::Op::IntCompare || operation.makesValue) shown = 0;
    if (operation.makesValue && hiddenValues++ == 0) attempt.unchecked = &operation;
  }
  // A sort stores only copies, and all its work goes into their places.
  attempt.changesComputed |= hiddenValues > 0 && 4 * hiddenValues <= values;
  attempt.observed =
      use.operations.empty() ? 1 : static_cast<double>(count) / static_cast<double>(use.operations.size());
}

}  // namespace clv::search
