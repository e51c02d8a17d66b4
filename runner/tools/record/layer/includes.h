// Finds the files that a source may include, without a preprocessor. Conditions are ignored, so it errs
// towards more.
#pragma once

#include <map>
#include <string>

#include "runner/store/recording/recording.h"

namespace clv::record {

// What belongs in `unit.includes`, from the unit's other fields.
std::map<std::string, std::string> findIncludes(const store::RecordedUnit& unit);

}  // namespace clv::record
