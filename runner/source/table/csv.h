// Tables with a header, and commas, tabs, semicolons or bars between their cells.
#pragma once

#include <memory>

#include "runner/source/table/rows.h"

namespace clv::source {

// Whether a header that names the column is among the text's first lines.
bool hasCsvHeader(Reader& text, const Column& column);
std::unique_ptr<RowReader> openCsv(std::unique_ptr<Reader> text, const Column& column);

}  // namespace clv::source
