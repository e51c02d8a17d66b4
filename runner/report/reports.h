// Writes the reports of a run into its folder, in memory that does not grow with the number of cases,
// but for the benchmarks of report.md.
#pragma once

#include <vector>

#include "runner/report/summary.h"
#include "runner/store/folder.h"

namespace clv::report {

struct Overview {
  store::Run run;
  std::vector<Summary> summaries;  // for each of its devices
};

// index.html and junit.xml, and on request report.md. Throws std::runtime_error.
Overview writeReports(const store::Folder& folder);

}  // namespace clv::report
