// Writes the reports of a run into its folder, in memory that does not grow with the number of cases,
// but for the benchmarks of report.md.
#pragma once

#include <cstdint>

#include "runner/store/folder.h"

namespace clv::report {

enum class Markdown : uint8_t { Leave, Write };

// index.html and junit.xml, and on request report.md. Throws std::runtime_error.
void writeReports(const store::Folder& folder, Markdown markdown = Markdown::Leave);

}  // namespace clv::report
