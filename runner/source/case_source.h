// Where cases come from: files, tables, templates, an earlier run.
#pragma once

#include <cstdint>
#include <optional>

#include "runner/model/case.h"

namespace clv::source {

// Cases in a fixed order, made as they are asked for.
class CaseSource {
 public:
  virtual ~CaseSource() = default;

  virtual std::optional<Case> next() = 0;
  // About how many there are in all, for the progress bar. Called before next(), if at all.
  virtual uint64_t estimateSize() = 0;
};

}  // namespace clv::source
