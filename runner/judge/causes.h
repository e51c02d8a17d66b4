// Groups a driver's faults by their likely cause. docs/report.md gives the rules.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>

#include "runner/model/record.h"

namespace clv::judge {

// Its memory is bounded by the number of builtins and devices, whatever the number of cases.
class CauseFinder {
 public:
  // Optional, and to be called for all of a run's records first: a wrong value in a kernel with one suspect
  // builtin explains the same symptom in kernels with many.
  void learn(const Record& record);

  // A line that is the same for the faults of one group. The record must be a driver fault.
  std::string causeOf(const Record& record) const;

 private:
  std::string causeOfWrongValues(const Record& record) const;

  // How many cases showed it, by device, family of builtins and symptom.
  std::map<std::tuple<size_t, std::string, Symptom>, uint64_t> evidence_;
};

}  // namespace clv::judge
