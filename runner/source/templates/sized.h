// The cases of a template file, each with the launch that a benchmark times.
#pragma once

#include <string>
#include <vector>

#include "runner/model/case.h"
#include "runner/source/files/input_file.h"

namespace clv::source {

struct SizedCase {
  Case small;                     // with its ordinary launches
  std::vector<LaunchSpec> large;  // the launch or sequence to time; empty if the template gives none
  double amount = 0;       // the work of the large launch, or else of the ordinary one; 0 if it is not known
  std::string unitOfWork;  // "elements", "bytes" or "operations"
  bool featured = false;   // in the default selection
};

// Throws std::invalid_argument, also if a case's program differs between its two sizes.
std::vector<SizedCase> sizedCasesOf(const InputFile& templateFile);

}  // namespace clv::source
