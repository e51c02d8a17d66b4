// What changed between two runs.
#pragma once

#include <cstdint>
#include <ostream>
#include <string>

namespace clv::report {

// Writes the changes for a terminal, with at most `linesShown` cases under each heading but the regressions.
// Returns how many former passes became anything else or vanished. Memory does not grow with the runs.
uint64_t writeDiff(const std::string& oldFolder, const std::string& newFolder, uint64_t linesShown,
                   std::ostream& out);

}  // namespace clv::report
