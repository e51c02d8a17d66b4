#include "runner/source/table/csv.h"

#include "runner/base/text.h"
#include "runner/source/table/csv_parser.h"

namespace clv::source {
namespace {

constexpr size_t kHeaderSearchBytes = 256 << 10;
constexpr int kHeaderSearchLines = 50;
constexpr int kNoSeparator = -2;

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
    const auto [cells, flaw] = parseCsvLine(line, separator);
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

  CsvParser parser_;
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
