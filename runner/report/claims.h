// The rows of the conformance table: what a device claims, and which of that a case tests.
#pragma once

#include <string>
#include <vector>

#include "runner/model/device.h"
#include "runner/model/record.h"

namespace clv::report {

// Its versions, such as "OpenCL C 1.2", its features and its extensions, in that order.
std::vector<std::string> claimsOf(const Device& device);
bool comesBefore(const std::string& claim, const std::string& other);

// Among the device's `claims`. None unless the case passed, or is a fault or a `warn`.
std::vector<size_t> claimsTestedBy(const Record& record, const Device& device,
                                   const std::vector<std::string>& claims);

}  // namespace clv::report
