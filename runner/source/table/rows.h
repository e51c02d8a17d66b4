// The rows of a dataset, whatever its format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runner/source/files/bytes.h"
#include "runner/source/input_problem.h"

namespace clv::source {

// The file can be read, but it is no dataset of kernels.
struct NotADataset : ReadError {
  using ReadError::ReadError;
};

// It is a dataset of kernels, however little of it can be read.
struct BrokenDataset : ReadError {
  using ReadError::ReadError;
};

// The column that holds the sources.
class Column {
 public:
  enum class Match : uint8_t { None, Loose, Exact };

  explicit Column(std::string name);
  const std::string& name() const { return name_; }

  // Loosely: whatever the letter case, and with spaces or hyphens for underscores.
  Match match(std::string_view heading) const;
  // Likewise, anywhere in the text.
  bool isMentionedIn(std::string_view text) const;
  // The best match. Throws ReadError if two are equally good.
  std::optional<size_t> findIn(const std::vector<std::string>& headings) const;
  // `instead` says what the file has.
  [[noreturn]] void throwMissing(const std::string& instead) const;
  [[noreturn]] void throwMissingFrom(const std::vector<std::string>& headings) const;

 private:
  std::string name_, looseName_;
};

struct Row {
  uint64_t number = 0;  // from 1; 0 for a problem that lies in no row
  std::string text;     // the source; of a bad row, whatever tells it from others
  // In a numbered row, the reason continues "row 3 ".
  std::optional<InputProblem> problem;
};

Row badRow(std::string reason, std::string_view text = "");
Row oversizedRow(const std::string& what, uint64_t limit);

class RowReader {
 public:
  virtual ~RowReader() = default;
  // Throws ReadError.
  virtual std::optional<Row> next() = 0;
  // The share of the file that has been read, if the reader knows better than its stream.
  virtual std::optional<double> progress() const { return std::nullopt; }
};

}  // namespace clv::source
