// Notices the parts of a side file that apply to nothing, as a misspelt glob or kernel would go unseen.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "runner/source/sources.h"

namespace clv::source {

class SideFileUse {
 public:
  // The side file must outlive it.
  explicit SideFileUse(const SideFile& sideFile) : sideFile_(sideFile) {}

  Directives directivesFor(const Source& source);
  // For a source that is not run. If it has no program, it may spell any kernel.
  void noteLeftOut(const Source& source);
  // After the last source, a line each.
  std::vector<std::string> unusedParts() const;

 private:
  void note(const SideFile::Section& section, const Source& source, bool maySpellAny);

  const SideFile& sideFile_;
  std::map<const SideFile::Section*, std::set<std::string>>
      kernelsSeen_;  // for each section that has matched
};

}  // namespace clv::source
