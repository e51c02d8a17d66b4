// What is known of a driver beforehand, in the files of deqp-runner: faults, cases to skip, and flakes.
#pragma once

#include <istream>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <set>
#include "runner/store/run.h"

namespace re2 {
class RE2;
}

namespace clv::report {

// In both classes `name` is for messages, and a bad line throws std::runtime_error.
class Baseline {
 public:
  Baseline() = default;
  // A `name,Status` line for each case.
  Baseline(std::istream& lines, const std::string& name);

  bool lists(const std::string& id) const { return faults_.contains(id); }
  bool expectsWarning(const std::string& id) const { return lists(id) || warnings_.contains(id); }
  bool expects(const std::string& id, Status status) const;

 private:
  std::map<std::string, Status> faults_;  // ExpectedFail stands for any
  std::set<std::string> warnings_;
};

class Patterns {
 public:
  // An unanchored regular expression a line.
  void add(std::istream& lines, const std::string& name);
  bool matches(const std::string& id) const;

 private:
  std::vector<std::shared_ptr<const re2::RE2>> patterns_;
};

struct Expectations {
  Baseline baseline;
  Patterns skips, flakes;
  bool allowImprovements = false;
  bool strict = false;
  std::string hash;            // of the files; empty if there are none
  bool lacksBaseline = false;  // --baseline names a folder that has none for the device

  // Each path in the run's options is a file, or a folder that may have a file for the device.
  static Expectations load(const store::Run& run, size_t device);

  Status statusOf(const Result& result) const;
};

}  // namespace clv::report
