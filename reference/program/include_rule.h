// Which files a source may include. What it includes ends up in results, which are often published.
#pragma once

#include <string>
#include <vector>

namespace clv {

struct IncludeRule {
  std::vector<std::string> folders;  // any file below these, unless it is hidden or a link leads out
  std::vector<std::string> headerFolders{"/"};  // any below these that is named like a header or a source

  bool allows(const std::string& path) const;

  friend bool operator==(const IncludeRule&, const IncludeRule&) = default;
};

}  // namespace clv
