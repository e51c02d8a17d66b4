#include "runner/judge/contradiction.h"

#include <algorithm>
#include <iterator>

#include "reference/numeric/int_set.h"
#include "reference/numeric/lane_ops.h"
#include "runner/judge/places.h"

namespace clv::judge {
namespace {

const Bytes& exactBytesOf(const PlannedTrial& planned, size_t object) {
  return planned.allowed[object].exact.empty() ? planned.trial.memory[object].contents
                                               : planned.allowed[object].exact;
}

bool haveCommonMember(Scalar type, const Lane& a, const Lane& b) {
  if (a.isExact() || b.isExact()) return a.isExact() ? allows(b, type, a.bits) : allows(a, type, b.bits);
  for (const Run x : runsOf(bitsOf(type), a)) {
    for (const Run y : runsOf(bitsOf(type), b)) {
      if (x.lo <= y.hi && y.lo <= x.hi) return true;
    }
  }
  return false;
}

bool contradictIn(const PlannedTrial& a, const PlannedTrial& b, size_t object) {
  const Bytes &first = exactBytesOf(a, object), &second = exactBytesOf(b, object);
  const size_t size = std::min(first.size(), second.size());
  std::vector<uint8_t> looseIn(size);  // a bit for each plan
  const auto mark = [&](const PlannedTrial& planned, uint8_t bit) {
    for (const LooseValue& loose : planned.allowed[object].loose) {
      for (size_t at = loose.offset; at < std::min(loose.offset + bytesOf(loose.type), size); ++at)
        looseIn[at] |= bit;
    }
  };
  mark(a, 1);
  mark(b, 2);
  for (size_t at = 0; at < size; ++at) {
    if (looseIn[at] == 0 && first[at] != second[at]) return true;
  }
  const auto excludes = [&](const PlannedTrial& own, const PlannedTrial& other, uint8_t ownBit) {
    const std::vector<LooseValue>& theirs = other.allowed[object].loose;
    return std::ranges::any_of(own.allowed[object].loose, [&](const LooseValue& loose) {
      if (loose.offset + bytesOf(loose.type) > size) return false;
      if (std::all_of(&looseIn[loose.offset], &looseIn[loose.offset] + bytesOf(loose.type),
                      [&](uint8_t bits) { return bits == ownBit; }))
        return !allows(loose.allowed, loose.type,
                       bitsAt(exactBytesOf(other, object), loose.offset, loose.type));
      const auto twin = std::ranges::lower_bound(theirs, loose.offset, {}, &LooseValue::offset);
      return twin != theirs.end() && twin->offset == loose.offset &&
             bytesOf(twin->type) == bytesOf(loose.type) &&
             !haveCommonMember(loose.type, loose.allowed, twin->allowed);
    });
  };
  return excludes(a, b, 1) || excludes(b, a, 2);
}

}  // namespace

bool contradict(const PlannedTrial& a, const PlannedTrial& b) {
  for (size_t object = 0; object < std::min(a.allowed.size(), b.allowed.size()); ++object) {
    if (contradictIn(a, b, object)) return true;
  }
  return false;
}

bool fitToTrial(PlannedTrial& other, const Trial& trial) {
  for (size_t object = 0; object < trial.memory.size(); ++object) {
    const Bytes& contents = trial.memory[object].contents;
    if (other.trial.memory.at(object).contents.size() > contents.size()) return false;
    other.trial.memory[object].contents = contents;
    Bytes& exact = other.allowed[object].exact;
    if (!exact.empty())
      std::copy(contents.begin() + std::ssize(exact), contents.end(), std::back_inserter(exact));
  }
  return true;
}

}  // namespace clv::judge
