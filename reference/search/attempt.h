// One candidate launch, run on the machine and weighed.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "reference/machine/machine.h"
#include "reference/search/contents.h"
#include "reference/search/guess.h"

namespace clv::search {

constexpr uint64_t kGuardBytes = 64;
constexpr uint64_t kManyWorkItems = 64;
constexpr uint64_t kMaxLaunchBytes = 256 << 20;
// For a buffer of no given length.
constexpr uint64_t kMaxBufferBytes = 16 << 20;

struct Attempt {
  Guess guess;
  Setup setup;
  std::vector<std::shared_ptr<const Contents>> contents;  // by argument; null where there are none
  machine::Execution execution;
  std::vector<uint64_t> bytes;  // that each buffer or image needs, without its guard zone
  std::string shortage;         // of a resource of the device, if the launch would not fit

  std::vector<std::vector<ValueRecord>> permuted;  // by argument, as in AllowedMemory; may be empty

  double written = 0, pinned = 0;  // values
  uint64_t changed = 0;            // pinned values that differ from what was there
  // One of those is no mere constant or copy, or the kernel computes little but where its copies go.
  bool changesComputed = false;
  std::optional<Lane> firstLoose;  // a value that is not pinned
  std::optional<Lane> firstUninitialised;
  std::string uninitialisedIn;
  bool mixesUninitialised = false;  // with pinned values in one buffer
  bool usesBarrier = false;         // to pass a value from one work-item to another
  bool leavesLocalGaps = false;     // it writes a part of some local array, and uses more
  // By instruction: kObserved if it reached a pinned value, and the facets (machine/trace.h) that it showed.
  static constexpr uint8_t kObserved = 128;
  std::vector<uint8_t> shown;
  std::vector<double> gaps;              // as in the trace
  const Operation* unchecked = nullptr;  // the first that makes a value, and is not observed
  double coverage = 0, observed = 0;
  double score = 0;

  bool isDefined() const { return !execution.finding && shortage.empty(); }
  bool checksWork() const { return changesComputed || unchecked == nullptr; }
  bool passes() const { return isDefined() && changed > 0 && checksWork(); }
  bool hasRace() const { return execution.sameValueRace || execution.localFenceRace; }
  double checked() const { return written == 0 ? 0 : pinned / written; }
};

Attempt makeAttempt(const SearchSpace& space, Guess guess, Setup setup, uint64_t stepBudget);

View viewOf(const ArgumentSpec& argument, size_t object);

// The parts of makeAttempt(). The first keeps the contents that the attempt has already, and makes the rest.
// Its memory has an object for each parameter.
machine::Invocation invocationOf(const SearchSpace& space, Attempt& attempt, uint64_t stepBudget);
void measureMemory(const SearchSpace& space, Attempt& attempt);
// The same without a run, for an attempt whose buffers all have a count.
void measureUnrun(const SearchSpace& space, Attempt& attempt, const machine::Invocation& invocation);

// It has as many busy work-items as the kernel can tell apart, or enough.
bool isWide(const SearchSpace& space, const Attempt& attempt);

}  // namespace clv::search
