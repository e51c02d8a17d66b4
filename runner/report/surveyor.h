// The traits of kernels whose results lack them, as those of the first release do.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "runner/planner/planner.h"
#include "runner/store/run.h"

namespace clv::report {

// The reference's worker starts at the first request. The run must outlive this.
class Surveyor {
 public:
  explicit Surveyor(const store::Run& run) : run_(run) {}

  // Nothing if the record has no source, or the front end fails on it.
  std::optional<frontend::Traits> traitsOf(const Record& record);

 private:
  frontend::TraitsByKernel survey(const Record& record);

  const store::Run& run_;
  planner::Planner planner_;
  std::map<std::string, frontend::TraitsByKernel> known_;
  size_t kernelsKnown_ = 0;
  std::string lastKey_;  // of the one beyond the limit
};

}  // namespace clv::report
