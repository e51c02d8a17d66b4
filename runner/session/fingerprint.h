// Stands for the input of one batch, so that --resume notices a change.
#pragma once

#include <map>
#include <string>

#include <set>
#include "runner/model/record.h"

namespace clv::session {

// By absolute path, on any of the devices.
using IncludedFiles = std::map<std::string, std::string>;

// False if the batch cannot have any.
bool mayIncludeFiles(const Batch& batch);

// Which files the programs of a stored run included.
class EarlierIncludes {
 public:
  void add(const Record& record);
  // Those of this batch, as they are now.
  IncludedFiles reread(const Batch& batch) const;

 private:
  // Relative to the source, which lies elsewhere in each run if it comes from an archive.
  std::map<std::string, std::set<std::string>> pathsByProgram_;
};

// Changes with anything that could change the batch's records.
std::string fingerprintOf(const Batch& batch, const std::vector<Record>& records,
                          IncludedFiles included = {});

}  // namespace clv::session
