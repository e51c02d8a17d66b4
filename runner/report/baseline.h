// A driver's known faults, in the format of deqp-runner: a `name,Status` line for each.
#pragma once

#include <istream>
#include <map>
#include <string>
#include <string_view>

#include "runner/judge/verdict.h"

namespace clv::report {

// Fail, Crash or Timeout for a driver fault; otherwise empty.
std::string_view statusOf(judge::Verdict verdict);

class Baseline {
 public:
  Baseline() = default;
  // `name` is for messages. Throws std::runtime_error for a bad line.
  Baseline(std::istream& lines, const std::string& name);
  // `path` is a file, or a folder in which DRIVER/baseline.csv is read if it exists.
  static Baseline load(const std::string& path, const std::string& driver);

  bool lists(const std::string& id) const { return statuses_.contains(id); }
  bool expects(const std::string& id, judge::Verdict verdict) const;

 private:
  std::map<std::string, std::string> statuses_;
};

}  // namespace clv::report
