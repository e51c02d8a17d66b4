// How bad a fault is and which rule it breaks, from its symptoms and its kernel alone.
#pragma once

#include "runner/model/record.h"

namespace clv::judge {

// The record must be a fault or a `warn`. `traits` are empty if they are not known.
Diagnosis diagnosisOf(const Record& record, const frontend::Traits& traits);

}  // namespace clv::judge
