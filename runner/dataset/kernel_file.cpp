#include "runner/dataset/kernel_file.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "runner/dataset/source_text.h"

namespace clv::dataset {
namespace {

class ListSource final : public UnitSource {
 public:
  explicit ListSource(std::vector<WorkUnit> units) : units_(std::move(units)) {}

  std::optional<WorkUnit> next() override {
    if (taken_ == units_.size()) return std::nullopt;
    return std::move(units_[taken_++]);
  }
  uint64_t estimateSize() override { return units_.size(); }

 private:
  std::vector<WorkUnit> units_;
  size_t taken_ = 0;
};

WorkUnit readUnit(const InputFile& file) {
  WorkUnit unit{.id = file.id, .file = file.name, .path = file.path};
  std::ifstream stream(file.path, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> block;
  while (stream && bytes.size() <= kSourceLimit)
    bytes.append(block.data(), stream.read(block.data(), block.size()).gcount());
  if (stream.fail() && !stream.eof()) {
    unit.problem = {InputProblem::Kind::Unreadable,
                    std::string("cannot read the file: ") + std::strerror(errno)};
  } else {
    setSource(unit, std::move(bytes));
  }
  return unit;
}

}  // namespace

std::unique_ptr<UnitSource> openKernelFile(const InputFile& file) { return sourceOf({readUnit(file)}); }

std::unique_ptr<UnitSource> sourceOf(std::vector<WorkUnit> units) {
  return std::make_unique<ListSource>(std::move(units));
}

}  // namespace clv::dataset
