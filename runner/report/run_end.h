// What a person sees once the reports are written: the faults by cause, the page, and what to do next.
#pragma once

#include <string>

#include "runner/report/reports.h"

namespace clv::report {

// Safe to print. `earlier` is the folder of a run that this one can be compared with, or empty.
std::string endOfRun(const Overview& overview, const store::Folder& folder, const std::string& earlier);

// The line that names the folder and its page.
std::string placeOfResults(const store::Folder& folder);

}  // namespace clv::report
