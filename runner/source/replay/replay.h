// From the records of an earlier run back to cases.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runner/model/device.h"
#include "runner/model/record.h"
#include "runner/model/selection.h"
#include "runner/source/case_source.h"

namespace clv::source {

// Throws std::runtime_error for a record that should have a program and has none.
Case caseOf(const Record& record);

struct ReplayRequest {
  std::string folder;
  bool failedOnly = false;
  Selection selection;
  Shard shard;
  bool warnings = false;  // count as failed
};

// A device repeats the cases of the recorded device that it pairs with. One that pairs with none repeats each
// case of any device once, and so does an empty list of devices.
std::unique_ptr<CaseSource> openReplay(const ReplayRequest& request, const std::vector<Device>& devices);

}  // namespace clv::source
