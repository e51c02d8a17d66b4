// The figures of report.md: a table for each kind of benchmark, with the devices side by side.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/store/run.h"

namespace clv::report {

// It holds a few words for each benchmark and device. The run must outlive it.
class SpeedTable {
 public:
  explicit SpeedTable(const store::Run& run) : run_(run) {}

  // Passes over a result that is no benchmark's.
  void add(const Result& result);
  // Empty if nothing was timed.
  std::string markdown() const;

 private:
  struct Benchmark {
    std::string id, unit;
    std::vector<std::string> cells;  // by device
  };

  std::string hardwareTable() const;
  std::string tableOf(std::string_view kind) const;
  std::string headOf(const Device& device) const;

  const store::Run& run_;
  std::vector<Benchmark> rows_;
  std::map<std::string, size_t> places_;  // of the rows, by id
  std::vector<std::string> kinds_;
  std::vector<bool> hasBenchmarks_ = std::vector<bool>(run_.devices.size());  // by device
  bool anyFigure_ = false;
};

}  // namespace clv::report
