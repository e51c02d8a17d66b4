#include "runner/source/table/csv_parser.h"

#include <algorithm>
#include <utility>

namespace clv::source {
namespace {

// A cell is scanned with its closing quote, and may start with a byte-order mark.
constexpr size_t kCellLimit = kSourceLimit + 64;

}  // namespace

CsvParser::CsvParser(std::unique_ptr<Reader> text, int separator)
    : scanner_(std::move(text), kCellLimit), separator_(separator) {}

bool CsvParser::findRecord() {
  scanner_.startRow();
  return scanner_.skipUntil([](int c) { return !isLineEnd(c); }) != Scanner::kEnd;
}

std::string CsvParser::readRecord(const std::function<void(std::optional<std::string>)>& visit) {
  flaw_.clear();
  for (size_t index = 0;; ++index) {
    const bool recordGoesOn = readCell(index);
    const bool isCut = scanner_.isPieceCut();
    std::string cell = scanner_.releasePiece();
    visit(isCut ? std::nullopt : std::optional(std::move(cell)));
    if (!recordGoesOn) return flaw_;
    scanner_.skip();
  }
}

int CsvParser::takeSpaces() {
  return scanner_.takeUntil([](int c) { return c != ' '; });
}

bool CsvParser::readCell(size_t index) {
  wasQuoted_ = takeSpaces() == '"';
  if (!wasQuoted_) return scanner_.takeUntil([&](int c) { return endsCell(c); }) == separator_;
  scanner_.releasePiece();
  scanner_.skip();
  while (scanner_.takeUntil([](int c) { return c == '"'; }) != Scanner::kEnd) {
    const size_t quote = scanner_.piece().size();
    scanner_.take();
    if (scanner_.peek() == '"') {
      scanner_.skip();
    } else if (endsCell(takeSpaces())) {
      scanner_.piece().resize(quote);
      return scanner_.peek() == separator_;
    } else if (flaw_.empty()) {
      if (restartAtLineOf(quote, index)) {
        flaw_ = "lacks a closing quote";
        return false;
      }
      flaw_ = "has a quote that is not doubled, on line " + std::to_string(line());
    }
  }
  endsInQuotes_ = true;
  flaw_ = "has a quote that is still open at the end of the file, which may be truncated";
  return false;
}

// A stray quote that stands where a row would open this cell, or an earlier one, is taken to do so.
bool CsvParser::restartAtLineOf(size_t quote, size_t index) {
  const std::string_view before = std::string_view(scanner_.piece()).substr(0, quote);
  const size_t lineEnd = before.rfind('\n');
  if (scanner_.isPieceCut() || lineEnd == std::string_view::npos) return false;
  const std::string_view cells = before.substr(lineEnd + 1);
  if (!cells.empty() && cells.back() != separator_) return false;
  if (static_cast<size_t>(std::count(cells.begin(), cells.end(), separator_)) > index) return false;
  scanner_.putBackFrom(lineEnd + 1);
  return true;
}

CsvLine parseCsvLine(std::string_view line, int separator) {
  CsvLine parsed;
  parsed.flaw =
      CsvParser(std::make_unique<Reader>(line), separator).readRecord([&](std::optional<std::string> cell) {
        parsed.cells.push_back(std::move(cell).value_or(""));
      });
  return parsed;
}

}  // namespace clv::source
