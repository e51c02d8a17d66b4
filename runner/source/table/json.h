// JSON with a row on each line, or in the shapes that pandas and Hugging Face write.
#pragma once

#include <memory>

#include "runner/source/table/rows.h"

namespace clv::source {

// What the file's name suggests. Its first lines can overrule that.
enum class JsonLayout : uint8_t { Lines, Document };

std::unique_ptr<RowReader> openJson(std::unique_ptr<Reader> text, const Column& column, JsonLayout layout);

}  // namespace clv::source
