// The totals of a run, and its exit code.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "runner/store/run.h"

namespace clv::report {

enum ExitCode : int { kExitClean = 0, kExitDriverFault = 1, kExitTrouble = 2 };

class Tally {
 public:
  explicit Tally(const store::Run& run);

  void add(const Record& record);

  bool empty() const;
  // Whether a run with these options did its job even if it has no case.
  bool mayBeEmpty() const { return isShard_ || replaysAllFaults_; }
  // Those that fail the run, and of these the new ones and those that we recognise.
  uint64_t failingFaults() const;
  uint64_t newFaults() const;
  uint64_t recognisedFaults() const;
  uint64_t improvements() const;
  // Those that fail the run, which is none without --strict.
  uint64_t strictWarnings() const;
  // A row for each verdict that occurs and a column for each device, then remarks.
  std::string table() const;
  // Why the run could not do its job, a line for each reason.
  std::vector<std::string> troubles() const;
  ExitCode exitCode() const;

 private:
  struct Column {
    std::string name, firstCase;  // the latter with its verdict and reason
    std::array<uint64_t, kVerdictNames.size()> verdicts{};
    std::array<uint64_t, kStatusNames.size()> statuses{};
    uint64_t cases = 0, judged = 0, flaky = 0, withHazards = 0, newFaults = 0, recognised = 0;

    uint64_t count(Status status) const { return statuses[static_cast<size_t>(status)]; }
  };

  uint64_t sumOf(const std::function<uint64_t(const Column&)>& count) const;

  std::vector<Column> columns_;
  bool isShard_, replaysAllFaults_, isStrict_, hasBaseline_;
};

}  // namespace clv::report
