// Writes the reports of a run into its folder, in memory that does not grow with the number of cases,
// but for the benchmarks of report.md.
#pragma once

#include <cstdint>

#include "runner/store/folder.h"

namespace clv::report {

// index.html and junit.xml, and on request report.md. Throws std::runtime_error.
void writeReports(const store::Folder& folder);

}  // namespace clv::report
