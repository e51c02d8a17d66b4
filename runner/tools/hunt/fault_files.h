// What a hunt adds to a run's folder: faults/ and causes.jsonl. docs/hunt.md gives them.
#pragma once

#include <string>
#include <vector>

#include "runner/store/run.h"
#include "runner/tools/hunt/faults.h"

namespace clv::hunt {

// Every method throws std::runtime_error if a file cannot be written.
class FaultFiles {
 public:
  // Throws if an earlier hunt's files are there, unless it may `overwrite` them. It leaves other files alone.
  FaultFiles(std::string folder, const store::Run& run, bool overwrite);

  // `index` counts the cases of one batch on one device.
  std::string folderFor(size_t device, uint64_t number, size_t index) const;
  std::string pathOf(const Fault& fault) const { return folder_ + "/" + fault.folder; }
  void writeKernel(const Fault& fault) const;
  void writeCauses(const std::vector<Cause>& causes) const;

 private:
  std::string folder_;
  std::vector<std::string> deviceNames_, deviceFolders_;
};

}  // namespace clv::hunt
