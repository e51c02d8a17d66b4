// Makes cases of rows, named by their content.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runner/model/case.h"
#include "runner/source/table/rows.h"

namespace clv::source {

// Remembers a run's rows in 9 to 18 bytes each, which is all that grows with a dataset.
class RowCases {
 public:
  explicit RowCases(std::string column) : column_(std::move(column)) {}

  // Nothing if an earlier row had this source. Each bad row gets a case, with `~2` and so on if need be.
  std::optional<Case> caseOf(Row row, const std::string& fileName);

 private:
  // False if it was there.
  bool remember(uint64_t hash);

  std::string column_;
  std::vector<uint64_t> slots_;  // open addressing; 0 marks a free one
  size_t used_ = 0;
  std::map<uint64_t, uint64_t> badRepeats_;
};

}  // namespace clv::source
