// Datasets of one JSON object a line, with the source in `kernel_code`.
#pragma once

#include <memory>
#include <string>

#include "runner/dataset/unit.h"

namespace clv::dataset {

// A unit for each row, named by its content; a bad row gives a unit with a problem. `name` is for results.
std::unique_ptr<UnitSource> openJsonl(const std::string& path, const std::string& name);

// Whether a JSONL file that merely lies in a folder is meant as a dataset.
bool mentionsKernelCode(const std::string& path);

}  // namespace clv::dataset
