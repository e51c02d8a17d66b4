// The paths that a user names, as one stream of units.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <unordered_set>
#include <vector>

#include "runner/dataset/kernel_file.h"
#include "runner/dataset/unit.h"
#include "runner/launch/directives.h"

namespace clv::dataset {

struct InputRequest {
  struct Root {
    std::string path;  // a file or a folder
    std::string name;  // what results call it
  };
  std::vector<Root> roots;
  Selection selection;
  std::vector<std::string> options;  // added to each unit's own
  std::string idFolder;              // if given, ids are relative to it and not to their root
  launch::SideFile sideFile;
};

// Roots in their order, and the files of a folder sorted by path. No two units have the same id.
class Inputs final : public UnitSource {
 public:
  // Throws std::runtime_error for a root that is missing or holds nothing to read.
  explicit Inputs(InputRequest request);

  std::optional<WorkUnit> next() override;
  uint64_t estimateSize() override;

  // Rows left out so far because an earlier row had the same content.
  uint64_t repeatedRows() const { return repeatedRows_; }

 private:
  std::unique_ptr<UnitSource> open(const InputFile& file) const;
  std::optional<WorkUnit> nextSource();

  InputRequest request_;
  std::vector<InputFile> files_;
  size_t opened_ = 0;
  std::unique_ptr<UnitSource> current_;
  std::deque<WorkUnit> variants_;        // of the last source, not yet handed out
  std::unordered_set<size_t> rowsSeen_;  // hashes of ids
  uint64_t repeatedRows_ = 0;
};

}  // namespace clv::dataset
