// The paths that a user names, as one stream of cases.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "runner/model/case.h"
#include "runner/source/case_source.h"
#include "runner/source/input_request.h"

namespace clv::source {

// Roots in their order, and the files of a folder sorted by path. No two cases have the same id.
// A thread that has called next() must live until the stream has ended: it may have started a reader.
class Inputs final : public CaseSource {
 public:
  // Throws std::runtime_error for a root that is missing or holds nothing to read.
  explicit Inputs(InputRequest request);
  ~Inputs() override;

  std::optional<Case> next() override;
  uint64_t estimateSize() override;

  // Rows left out so far because an earlier row had the same content.
  uint64_t repeatedRows() const;

 private:
  struct Supply;

  InputRequest request_;
  std::unique_ptr<Supply> supply_;
};

}  // namespace clv::source
