// Keeps the ids of cases apart where those of their files already are: kernel `b` of a.cl, and an a/b.cl in
// which no kernel can be read, would both be `a/b`.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "runner/planner/planner.h"
#include "runner/source/directed.h"
#include "runner/source/sources.h"

namespace clv::source {

class DistinctIds {
 public:
  explicit DistinctIds(const Sources& sources) : sources_(sources) {}

  // Adds ~2, ~3 and so on to the variants of one source, or to a generated case, if an earlier case has one
  // of their ids. Only a source whose name allows for that is compiled.
  void apply(Variants& variants);

 private:
  bool mayClash(const Case& input) const;
  std::vector<std::string> kernelsOf(const Case& input);
  // Takes all of the ids, or none.
  bool claim(const std::vector<std::string>& ids);

  const Sources& sources_;
  planner::Planner planner_;
  std::set<std::string> taken_;
};

}  // namespace clv::source
