// Makes one run of several: shards, devices and machines. docs/report.md gives the rules.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "runner/store/disk_map.h"
#include "runner/store/run.h"

namespace clv::report {

// What grows with the number of cases is kept on disk.
class Merge {
 public:
  // Reads all of the folders, and throws std::runtime_error if one is no run or is damaged.
  explicit Merge(const std::vector<std::string>& folders);

  // With the devices of all folders, and a note for each thing that is amiss.
  const store::Run& run() const { return run_; }
  // False if a shard is missing, a run did not finish, or the shards do not belong together.
  bool isComplete() const { return complete_; }

  // Gives each case once for each device.
  void forEachRecord(const std::function<void(Record&)>& visit) const;

 private:
  struct Part {
    std::string folder;
    store::Run run;
    std::vector<size_t> columns;  // for each of its devices, the merged one
  };
  // One of the merged devices.
  struct Column {
    std::string name;           // as its parts give it
    std::vector<size_t> parts;  // that hold its results
    uint32_t timedUnits = 0;    // the compute units with which its benchmarks ran
  };
  struct Overlap {
    uint64_t cases = 0;
    std::string example, conflict;  // ids; `conflict` has another verdict, figure or input
    bool conflictIsTimed = false;
  };

  void addPart(const std::string& folder);
  size_t columnFor(const Part& part, size_t device);
  // Why the device cannot join the column, or nothing.
  std::string obstacleTo(size_t column, const Part& part, size_t device, const Overlap& overlap) const;
  Overlap overlapOf(size_t column, const Part& part, size_t device) const;
  size_t addColumn(const Device& device);
  void join(size_t column, const Part& part, size_t device);
  std::set<std::string> machinesOf(size_t column) const;
  void checkShards(size_t column);
  void describeRun();
  void notePartialRuns();
  void addNote(const std::string& note);

  std::vector<Part> parts_;
  std::vector<Column> columns_;
  store::DiskMap outcomes_;  // by column and id
  store::Run run_;
  bool complete_ = true;
};

}  // namespace clv::report
