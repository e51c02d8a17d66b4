// The traits of a source that is not being compiled, such as one from a folder of results.
#pragma once

#include <map>
#include <string>

#include "reference/frontend/compile.h"

namespace clv::frontend {

struct SurveyRequest {
  CompileRequest source;
  // No real file is read: these are all that it can include, by absolute path.
  std::map<std::string, std::string> includes;
  std::string directory;  // where relative paths start
};

// Only parses. Of a source with errors, it gives what Clang could make of it.
TraitsByKernel survey(const SurveyRequest& request);

}  // namespace clv::frontend
