// What a person sees while a run goes on.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "runner/model/wording.h"

namespace clv::report {

// `id: verdict: reason`, safe to print.
std::string lineOf(const Outcome& outcome, const std::string& id);
// `work_items 256, coverage 1.00, checked 1.00`
std::string lineOf(const Measures& measures);
std::string hazardLinesOf(const Outcome& outcome);
// The details that there are, each under a heading, safe to print.
std::string detailsOf(const Outcome& outcome);

// `  name: value` for each that has a value, safe to print.
std::string linesOf(const Facts& facts);
// Broken at spaces into lines of at most 80 columns, as far as its words allow. Safe to print.
std::string wrapped(const std::string& words, size_t indent);
// The same for a benchmark: its figure, its spread and its error in columns, or why it has no figure.
std::string benchmarkLinesOf(const Result& result);

// A bar with the time left, on standard error if that is a terminal.
class ProgressBar {
 public:
  static bool isVisible();

  explicit ProgressBar(uint64_t total);
  ~ProgressBar() { erase(); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void advance(uint64_t programs, uint64_t faults);
  // Before anything else is printed.
  void erase();

 private:
  using Clock = std::chrono::steady_clock;
  void draw(uint64_t faults);

  uint64_t total_, done_ = 0;
  Clock::time_point start_ = Clock::now();
  bool drawn_ = false;
};

}  // namespace clv::report
