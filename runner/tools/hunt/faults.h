// The faults of a hunt: which to shrink next, and which have one cause. It touches no file.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "runner/judge/causes.h"
#include "runner/model/record.h"
#include "runner/tools/repro/repro.h"

namespace clv::hunt {

struct Fault {
  enum class State : uint8_t { Whole, Shrinking, PartlyShrunk, Shrunk, NotReproduced };

  Record record;
  std::string folder;  // of its files, within the hunt's
  State state = State::Whole;
  judge::Manner manner;
  judge::Suspects suspects;  // all of them until it is Shrunk, and then the chief ones
  size_t lines = 0;          // of its smallest source
};

struct Cause {
  size_t device = 0;
  std::string description;
  std::vector<const Fault*> faults;  // the best to report first
};

class Faults {
 public:
  // It stays where it is.
  Fault& add(Record record, std::string folder);
  void addShrunk(Fault& fault, const repro::Reproducer& reproducer);

  // The whole one that is most likely news, or null. With `onlyNew`, none that a shrunk one may explain.
  Fault* nextToShrink(bool onlyNew);
  // By device, and the commonest first.
  std::vector<Cause> causes() const;

 private:
  // The most specific shrunk fault whose manner and suspects it has, or null.
  const Fault* explanationOf(const Fault& fault) const;

  std::deque<Fault> faults_;
  std::vector<const Fault*> shrunk_;  // one for each cause
};

}  // namespace clv::hunt
