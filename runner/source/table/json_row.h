// The source in one JSON value.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/source/table/rows.h"

namespace clv::source {

struct JsonRow {
  Row row;
  bool namesColumn = false;
  std::vector<std::string> fields;  // the first few, for a message
  bool stopsShort = false;          // the text ends within the row
};

// An object; or, given the column's position, an array.
JsonRow parseJsonRow(const std::string& json, const Column& column, std::optional<size_t> position = {});
// The cell itself.
JsonRow parseJsonCell(const std::string& json, const Column& column);
// The strings that a value is, or directly holds. Anything else in an array gives an empty one.
std::vector<std::string> parseJsonStrings(const std::string& json);

}  // namespace clv::source
