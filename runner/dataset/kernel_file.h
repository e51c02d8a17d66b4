// A file of OpenCL C.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runner/dataset/unit.h"

namespace clv::dataset {

struct InputFile {
  std::string path;      // to open
  std::string name;      // for results
  std::string relative;  // to the folder in which it was found; its name, if it was given itself
  std::string id;        // `relative` without its extension, escaped, and distinct within the run
};

std::unique_ptr<UnitSource> openKernelFile(const InputFile& file);

// A source of units that already exist.
std::unique_ptr<UnitSource> sourceOf(std::vector<WorkUnit> units);

}  // namespace clv::dataset
