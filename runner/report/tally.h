// The totals of a run, and its exit code.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "runner/judge/verdict.h"
#include "runner/report/baseline.h"

namespace clv::report {

enum ExitCode : int { kExitClean = 0, kExitDriverFault = 1, kExitTrouble = 2 };

class Tally {
 public:
  void addDevice(const std::string& name, Baseline baseline);
  // Whether the result needs attention: an error, or a fault beyond the baseline.
  bool add(const judge::Result& result);

  bool empty() const;
  uint64_t newFaults() const;
  // A row for each verdict and a column for each device, then remarks.
  std::string table() const;
  // Why the run could not do its job, a line for each reason.
  std::vector<std::string> troubles() const;
  ExitCode exitCode() const;

 private:
  struct Column {
    std::string name;
    Baseline baseline;
    std::array<uint64_t, judge::kVerdictNames.size()> counts{};
    uint64_t cases = 0, judged = 0, newFaults = 0, knownFaults = 0, nowPassing = 0, flaky = 0;
  };
  std::vector<Column> columns_;
};

}  // namespace clv::report
