// RFC 4180. CSV libraries either stop at a stray quote or swallow the next row with it; this goes on.
#include "runner/source/table/csv.h"

#include "runner/base/text.h"
#include "runner/source/files/scanner.h"

namespace clv::source {
namespace {

constexpr size_t kHeaderSearchBytes = 256 << 10;
constexpr int kHeaderSearchLines = 50;
constexpr int kNoSeparator = -2;
// A cell is scanned with its closing quote, and may start with a byte-order mark.
constexpr size_t kCellLimit = kSourceLimit + 64;

class RecordParser {
 public:
  RecordParser(std::unique_ptr<Reader> text, int separator)
      : scanner_(std::move(text), kCellLimit), separator_(separator) {}

  bool findRecord() {
    scanner_.startRow();
    return scanner_.skipUntil([](int c) { return !isLineEnd(c); }) != Scanner::kEnd;
  }

  // Calls `visit` with each cell, or with nothing for one that is too large. Returns the record's flaw, if
  // any.
  template <class Visit>
  std::string readRecord(Visit visit) {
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

  uint64_t line() const { return scanner_.line(); }
  bool wasQuoted() const { return wasQuoted_; }
  bool endsInQuotes() const { return endsInQuotes_; }

 private:
  bool endsCell(int c) const { return c == separator_ || isLineEnd(c) || c == Scanner::kEnd; }
  int takeSpaces() {
    return scanner_.takeUntil([](int c) { return c != ' '; });
  }

  bool readCell(size_t index) {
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
  bool restartAtLineOf(size_t quote, size_t index) {
    const std::string_view before = std::string_view(scanner_.piece()).substr(0, quote);
    const size_t lineEnd = before.rfind('\n');
    if (scanner_.isPieceCut() || lineEnd == std::string_view::npos) return false;
    const std::string_view cells = before.substr(lineEnd + 1);
    if (!cells.empty() && cells.back() != separator_) return false;
    if (static_cast<size_t>(std::count(cells.begin(), cells.end(), separator_)) > index) return false;
    scanner_.putBackFrom(lineEnd + 1);
    return true;
  }

  Scanner scanner_;
  int separator_;
  std::string flaw_;
  bool wasQuoted_ = false, endsInQuotes_ = false;
};

struct Header {
  int separator = kNoSeparator;
  size_t width = 0, column = 0;
  bool isPadded = false;  // with a space after the separator, which is then no part of a cell
  bool isAlone = false;   // no other column has a name
  size_t bytes = 0;       // up to its end, with any title
  uint64_t linesBefore = 0;
};

std::optional<Header> headerOf(std::string_view line, const Column& column) {
  std::optional<Header> best;
  for (const unsigned char separator : {',', '\t', ';', '|'}) {
    std::vector<std::string> cells;
    const std::string flaw =
        RecordParser(std::make_unique<Reader>(line), separator)
            .readRecord([&](const std::optional<std::string>& cell) { cells.push_back(cell.value_or("")); });
    const std::optional<size_t> index = flaw.empty() ? column.findIn(cells) : std::nullopt;
    if (!index || (best && cells.size() <= best->width)) continue;
    const size_t unnamed = std::count(cells.begin(), cells.end(), "");
    best = Header{cells.size() > 1 ? separator : kNoSeparator, cells.size(), *index,
                  cells[*index].starts_with(' '), unnamed + 1 == cells.size()};
  }
  return best;
}

std::optional<Header> findHeader(Reader& text, const Column& column) {
  const std::string_view head = text.peek(kHeaderSearchBytes);
  // A title may be just the column's name, so such a line gives way to a header right below it.
  std::optional<Header> found;
  size_t end = 0;
  for (int lines = 0; lines < kHeaderSearchLines; ++lines) {
    const size_t start = head.find_first_not_of("\r\n", end);
    if (start == std::string_view::npos) break;
    end = std::min(head.find_first_of("\r\n", start), head.size());
    const std::string_view line = head.substr(start, end - start);
    if (std::optional<Header> header = headerOf(line, column)) {
      header->bytes = end;
      header->linesBefore = std::count(head.begin(), head.begin() + start, '\n');
      if (!header->isAlone) return header;
      found = header;
    } else if (found && line.find_first_not_of(",\t;| ") != std::string_view::npos) {
      break;
    }
  }
  return found;
}

class CsvReader final : public RowReader {
 public:
  CsvReader(std::unique_ptr<Reader> text, const Header& header, Column column)
      : parser_(std::move(text), header.separator), header_(header), column_(std::move(column)) {}

  std::optional<Row> next() override {
    while (parser_.findRecord()) {
      const uint64_t line = header_.linesBefore + parser_.line();
      std::optional<Row> row = readRow();
      if (!row) continue;
      row->number = ++rows_;
      if (row->problem) row->problem->reason.insert(0, "(line " + std::to_string(line) + ") ");
      return row;
    }
    if (parser_.endsInQuotes()) throw ReadError("the file is truncated, or a quote is never closed");
    return std::nullopt;
  }

 private:
  // Nothing for a blank row, or the header again where files were joined.
  std::optional<Row> readRow() {
    std::optional<std::string> source;
    size_t cells = 0, filled = 0;  // up to the last cell that holds anything
    const std::string flaw = parser_.readRecord([&](std::optional<std::string> cell) {
      if (!cell || !text::trimmed(*cell).empty()) filled = cells + 1;
      if (cells++ != header_.column) return;
      if (cell && header_.isPadded && !parser_.wasQuoted()) cell->erase(0, cell->find_first_not_of(' '));
      source = std::move(cell);
    });
    if (!flaw.empty()) return badRow(flaw, source.value_or(""));
    // A lone pair of quotes is how a table of one column writes an empty cell.
    if (filled == 0 && (header_.width > 1 || !parser_.wasQuoted())) return std::nullopt;
    if (filled > header_.width || cells <= header_.column) {
      return badRow("has " + std::to_string(cells) + (cells == 1 ? " cell" : " cells") + ", and the header " +
                        std::to_string(header_.width),
                    source.value_or(""));
    }
    if (!source) return oversizedRow("a source", kSourceLimit);
    if (column_.match(*source) != Column::Match::None) return std::nullopt;
    return Row{.text = std::move(*source)};
  }

  RecordParser parser_;
  Header header_;
  Column column_;
  uint64_t rows_ = 0;
};

}  // namespace

bool hasCsvHeader(Reader& text, const Column& column) { return findHeader(text, column).has_value(); }

std::unique_ptr<RowReader> openCsv(std::unique_ptr<Reader> text, const Column& column) {
  const std::optional<Header> header = findHeader(*text, column);
  if (header) {
    text->skip(header->bytes);
  } else if (const std::string_view head = text::trimmed(text->peek()); !head.empty()) {
    const std::string firstLine(head.substr(0, head.find_first_of("\r\n")));
    // Damage that cuts the header short is the cause to name.
    if (text->peek().size() < kHeaderSearchBytes) readUpTo(*text, kHeaderSearchBytes);
    column.throwMissing("its first line is: " + firstLine);
  }
  return std::make_unique<CsvReader>(std::move(text), header.value_or(Header{}), column);
}

}  // namespace clv::source
