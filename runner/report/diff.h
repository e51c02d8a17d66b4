// What changed between two runs.
#pragma once

#include <cstdint>
#include <ostream>
#include <string>

namespace clv::report {

// Writes the changes for a terminal, with at most `linesShown` cases under each heading but the regressions.
// Returns how many there are: passes and figures that were lost, and slowdowns beyond the noise. Memory grows
// only with the number of benchmarks.
uint64_t writeDiff(const std::string& oldFolder, const std::string& newFolder, uint64_t linesShown,
                   std::ostream& out);

}  // namespace clv::report
