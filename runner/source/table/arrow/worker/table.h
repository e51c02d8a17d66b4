// A file that Apache Arrow reads, a cell at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace clv::source::columnar {

// Damage after which reading can go on. Any other exception ends the file.
struct LostRows : std::runtime_error {
  LostRows(const std::string& cause, uint64_t rows) : std::runtime_error(cause), count(rows) {}
  uint64_t count;
};

class Table {
 public:
  virtual ~Table() = default;
  virtual std::vector<std::string> columns() const = 0;
  // Valid until the next call. A null is empty, and nothing marks the end. `column` never changes.
  virtual std::optional<std::string_view> nextCell(int column) = 0;
  virtual double progress() const = 0;
};

std::unique_ptr<Table> openIpc(const std::string& path);
std::unique_ptr<Table> openParquet(const std::string& path);

}  // namespace clv::source::columnar
