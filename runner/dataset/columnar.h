// Arrow and Parquet files, which clverdict-arrow reads for us.
#pragma once

#include <memory>

#include "runner/dataset/formats.h"
#include "runner/dataset/rows.h"

namespace clv::dataset {

// The reader works only while the calling thread lives.
std::unique_ptr<RowReader> openColumnar(OpenFile file, const Column& column);

}  // namespace clv::dataset
