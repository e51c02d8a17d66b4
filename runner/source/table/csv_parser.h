// The records and cells of RFC 4180. CSV libraries either stop at a stray quote or swallow the next row with
// it; this goes on.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runner/source/files/scanner.h"

namespace clv::source {

class CsvParser {
 public:
  CsvParser(std::unique_ptr<Reader> text, int separator);

  // Skips empty lines, and says whether a record follows.
  bool findRecord();
  // Calls `visit` with each cell, or with nothing for one that is too large. Returns the record's flaw, if
  // any.
  std::string readRecord(const std::function<void(std::optional<std::string>)>& visit);

  uint64_t line() const { return scanner_.line(); }
  bool wasQuoted() const { return wasQuoted_; }
  bool endsInQuotes() const { return endsInQuotes_; }

 private:
  bool endsCell(int c) const { return c == separator_ || isLineEnd(c) || c == Scanner::kEnd; }
  int takeSpaces();
  bool readCell(size_t index);
  bool restartAtLineOf(size_t quote, size_t index);

  Scanner scanner_;
  int separator_;
  std::string flaw_;
  bool wasQuoted_ = false, endsInQuotes_ = false;
};

struct CsvLine {
  std::vector<std::string> cells;
  std::string flaw;
};

CsvLine parseCsvLine(std::string_view line, int separator);

}  // namespace clv::source
