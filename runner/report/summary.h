// One device's totals and commonest groups, in bounded memory.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "runner/report/entry.h"

namespace clv::report {

struct Group {
  std::string title;
  uint64_t cases = 0;
  std::string example;  // the id of its first case
};

class Groups {
 public:
  void add(const std::string& title, const std::string& id);
  std::vector<Group> commonestFirst() const;

 private:
  std::map<std::string, Group> groups_;
};

struct Summary {
  std::array<uint64_t, kVerdictNames.size()> verdicts{};
  uint64_t cases = 0, knownFaults = 0, measured = 0;
  Groups faults, warnings, hazards, unchecked;
  // The worst of each builtin and scalar type that is beyond its bound.
  std::map<std::string, Accuracy> beyondBound;
  std::vector<Result> sweeps;  // without their details; there are few builtins and types

  void add(const Entry& entry);
};

}  // namespace clv::report
