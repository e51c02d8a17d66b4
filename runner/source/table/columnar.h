// Arrow and Parquet files, which clverdict-arrow reads for us.
#pragma once

#include <memory>

#include "runner/source/files/formats.h"
#include "runner/source/table/rows.h"

namespace clv::source {

// The reader works only while the calling thread lives.
std::unique_ptr<RowReader> openColumnar(OpenFile file, const Column& column);

}  // namespace clv::source
