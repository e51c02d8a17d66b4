// The cases of a template file.
#pragma once

#include <vector>

#include "runner/model/case.h"
#include "runner/model/selection.h"
#include "runner/source/files/input_file.h"

namespace clv::templates {
struct Instance;
}  // namespace clv::templates

namespace clv::source {

std::vector<Case> generateCases(const InputFile& file, const Selection& selection);

// These throw std::invalid_argument.
Case caseOf(const templates::Instance& instance, const InputFile& file);
// For a source whose only kernel or sequence is `kernel`.
Case generatedCase(const std::string& id, const std::string& kernel, const std::string& source,
                   const std::string& file);

}  // namespace clv::source
