// One device's totals and groups of cases, in bounded memory.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runner/report/entry.h"

namespace clv::report {

// Cases that match one finding, or else that have one title.
struct Group {
  uint64_t cases = 0, newFaults = 0, failing = 0;
  // Of the first of its worst cases.
  std::string title, example;
  std::optional<Diagnosis> diagnosis;
  NextCommands commands;
  int urgency = 0;
  size_t place = 0;  // among the groups, in the order of their first cases
};

class Groups {
 public:
  void add(const std::string& title, const std::string& id);
  // For a fault or a `warn`.
  void add(const Entry& entry);
  bool empty() const { return groups_.empty(); }
  // By severity, then those with new faults, then the commonest, then the first. The page sorts alike.
  std::vector<Group> worstFirst() const;

 private:
  void count(const std::string& key, const Group& alone);

  std::map<std::string, Group> groups_;
};

struct ClaimCounts {
  uint64_t passes = 0, faults = 0, warnings = 0;

  uint64_t cases() const { return passes + faults + warnings; }
};

struct Summary {
  explicit Summary(const Device& device);

  std::array<uint64_t, kVerdictNames.size()> verdicts{};
  uint64_t cases = 0, knownFaults = 0, newFaults = 0, practicalPasses = 0, measured = 0;
  Groups faults, warnings, hazards, unchecked;
  std::vector<std::string> claims;
  std::vector<ClaimCounts> claimCounts;  // for each of them
  // The worst of each builtin and scalar type that is beyond its bound.
  std::map<std::string, Accuracy> beyondBound;
  std::vector<Result> sweeps;  // without their details; there are few builtins and types

  void add(const Entry& entry);
};

}  // namespace clv::report
