// From a source as it was read to the cases that its directives ask for.
#pragma once

#include <string>
#include <vector>

#include <algorithm>
#include "reference/plan/directives.h"
#include "runner/model/case.h"

namespace clv::source {

// A case for each variant of a source, made only when it is wanted: there may be thousands.
class Variants {
 public:
  // The source's own directives come first, then those from `outside`, and `options` last. A bad directive
  // settles the case. The source's own relative `-I` folders start at `ownFolder`.
  Variants(Case input, const Directives& outside, std::vector<std::string> options = {},
           const std::string& ownFolder = "");

  size_t size() const { return std::max<size_t>(variants_.size(), 1); }
  Case operator[](size_t index) const;
  // What they all start from.
  Case& common() { return common_; }

 private:
  Case common_;
  std::vector<Variant> variants_;
  std::vector<std::string> lastOptions_;
};

// Whether the name stands in the source as a function's would, or as the first argument of a macro.
bool spells(const std::string& source, const std::string& name);

// Throws std::invalid_argument, with the path.
SideFile readSideFile(const std::string& path);

}  // namespace clv::source
