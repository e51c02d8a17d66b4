// The cases of a template file, as units of work.
#pragma once

#include <vector>

#include "runner/source/files/input_file.h"
#include "runner/source/unit.h"

namespace clv::templates {
struct Instance;
}  // namespace clv::templates

namespace clv::source {

constexpr size_t kCasesPerProgram = 32;

// Cases that need the same of a device share a program, as a build costs far more than a launch.
std::vector<WorkUnit> generateUnits(const InputFile& file, const Selection& selection);
// A program with this case alone. Throws std::invalid_argument.
WorkUnit unitOf(const templates::Instance& one, const InputFile& file);

}  // namespace clv::source
