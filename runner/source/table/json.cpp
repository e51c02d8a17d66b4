// Finds where each row starts and ends, and leaves the row to json_row.h: a bad one then spoils no other.
#include "runner/source/table/json.h"

#include <deque>

#include "runner/base/text.h"
#include "runner/source/files/scanner.h"
#include "runner/source/table/json_row.h"

namespace clv::source {
namespace {

// Rows that show no sign of the column before they are taken for something other than a dataset.
constexpr size_t kRowsOnTrial = 1000;
constexpr size_t kLayoutSearchBytes = 256 << 10;
constexpr size_t kDeepestWrapper = 5, kFieldsListed = 20;

JsonLayout layoutOf(std::string_view head, JsonLayout suggested) {
  head = text::trimmed(head);
  const std::string_view firstLine = text::trimmed(head.substr(0, head.find_first_of("\r\n")));
  const bool opensRows = head.starts_with('[') && text::trimmed(head.substr(1)).starts_with('{');
  if (opensRows || firstLine == "{" || firstLine == "[") return JsonLayout::Document;
  // Within a document, a comma, a colon or a bracket comes before each object.
  for (size_t brace = head.find("\n{\""); brace != std::string_view::npos;
       brace = head.find("\n{\"", brace + 1)) {
    const char before = text::trimmed(head.substr(0, brace)).back();
    if (before != ',' && before != ':' && before != '[') return JsonLayout::Lines;
  }
  return suggested;
}

// Holds bad rows back until one with the column shows that this is a dataset.
class JsonReader : public RowReader {
 public:
  JsonReader(std::unique_ptr<Reader> text, Column column)
      : scanner_(std::move(text), kJsonRowLimit), column_(std::move(column)) {}

  std::optional<Row> next() final {
    while (ready_.empty()) {
      scanner_.startRow();
      if (advance()) continue;
      if (!isDataset_ && (!held_.empty() || !fields_.empty())) throwMissingColumn();
      if (held_.empty()) return std::nullopt;
      release();
    }
    Row row = std::move(ready_.front());
    ready_.pop_front();
    return row;
  }

 protected:
  // Reads a little further. False at the end.
  virtual bool advance() = 0;

  // Parses the scanner's piece.
  template <class Parse>
  JsonRow parsePiece(Parse parse) {
    const bool isCut = scanner_.isPieceCut();
    const std::string json = scanner_.releasePiece();
    return isCut ? JsonRow{.row = oversizedRow("JSON", kJsonRowLimit), .namesColumn = true} : parse(json);
  }

  void add(JsonRow found, bool isTrusted) {
    for (std::string& field : found.fields) noteField(std::move(field));
    held_.push_back(std::move(found.row));
    if (isTrusted || found.namesColumn) release();
  }

  void release() {
    isDataset_ = true;
    for (Row& row : held_) ready_.push_back(std::move(row));
    held_.clear();
  }

  void noteField(std::string name) {
    if (isDataset_ || fields_.size() == kFieldsListed) return;
    if (std::find(fields_.begin(), fields_.end(), name) == fields_.end()) fields_.push_back(std::move(name));
  }

  [[noreturn]] void throwMissingColumn() const {
    if (column_.findIn(fields_))
      throw BrokenDataset("the file is cut short or damaged before its first whole row");
    if (!fields_.empty() || held_.empty()) column_.throwMissingFrom(fields_);
    column_.throwMissing((held_[0].number == 0 ? "" : "its first row ") + held_[0].problem->reason);
  }

  Scanner scanner_;
  Column column_;
  std::vector<Row> held_;
  bool isDataset_ = false;

 private:
  std::deque<Row> ready_;
  std::vector<std::string> fields_;
};

class LinesReader final : public JsonReader {
 public:
  using JsonReader::JsonReader;

 private:
  bool advance() override {
    if (stopsWithinRow_) throw ReadError("the file is truncated: it stops within a row");
    if (scanner_.skipBlanks() == Scanner::kEnd) return false;
    if (held_.size() == kRowsOnTrial) throwMissingColumn();
    line_ = std::max(line_ + 1, scanner_.line());  // the scanner counts no lone CR
    const bool lacksLineEnd = scanner_.takeUntil([](int c) { return isLineEnd(c); }) == Scanner::kEnd;
    std::string& line = scanner_.piece();
    if (line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());  // where files were joined
    if (line.ends_with("},")) line.pop_back();
    if (line.empty()) return true;
    JsonRow found = parsePiece([&](const std::string& json) { return parseJsonRow(json, column_); });
    found.row.number = line_;
    stopsWithinRow_ = lacksLineEnd && found.stopsShort && isDataset_;
    add(std::move(found), isDataset_);
    return true;
  }

  uint64_t line_ = 0;
  bool stopsWithinRow_ = false;
};

class DocumentReader final : public JsonReader {
 public:
  using JsonReader::JsonReader;

 private:
  // A bracket that is open.
  struct Frame {
    enum class Holds : uint8_t {
      Fields,  // of a row, or of what wraps the rows
      Rows,
      Cells,
      Nothing,  // of use
    };
    Holds holds;
    char closer;
    bool isRow = false, hasRows = false, hasColumn = false;
    uint64_t rowsBefore = 0;
  };
  using Holds = Frame::Holds;

  bool advance() override {
    const int next = scanner_.skipUntil([](int c) { return !isBlank(c) && c != ','; });
    if (frames_.empty()) return readOutermost(next);
    if (next == Scanner::kEnd) throw ReadError("the JSON is truncated: it lacks a closing bracket");
    if (next == '}' || next == ']') {
      close();
      return true;
    }
    Frame& frame = frames_.back();
    const std::string key = frame.closer == '}' ? readKey() : "";
    if (frame.holds == Holds::Fields) {
      readField(key);
    } else if (frame.holds == Holds::Nothing) {
      skipValue();
    } else {
      readElement(frame.holds);
    }
    return true;
  }

  bool readOutermost(int next) {
    if (next == Scanner::kEnd) return false;
    if (held_.size() >= kRowsOnTrial) throwMissingColumn();
    if (next == '{' || next == '[') {
      open(next == '{' ? Holds::Fields : Holds::Rows);
      return true;
    }
    const std::string reason = "line " + std::to_string(scanner_.line()) + " is not JSON";
    scanner_.takeUntil([](int c) { return isLineEnd(c); });
    const std::string line = scanner_.releasePiece();
    add({.row = badRow(reason, line)}, isDataset_);
    return true;
  }

  void open(Holds holds) {
    frames_.push_back({.holds = holds, .closer = scanner_.peek() == '{' ? '}' : ']', .rowsBefore = rows_});
    scanner_.skip();
  }

  void close() {
    scanner_.skip();
    const Frame closed = frames_.back();
    frames_.pop_back();
    const bool isAmongRows = frames_.empty() || frames_.back().hasRows;
    if (closed.isRow || closed.hasRows || closed.hasColumn) return;
    if (closed.holds == Holds::Fields && rows_ == closed.rowsBefore && isAmongRows) {
      addRow({.row = badRow("has no " + column_.name())}, isDataset_);
    } else if (!frames_.empty() && closed.holds != Holds::Fields) {
      // A list of other things.
      std::erase_if(held_, [&](const Row& row) { return row.number > closed.rowsBefore; });
      rows_ = closed.rowsBefore;
    }
  }

  void addRow(JsonRow found, bool isTrusted) {
    found.row.number = ++rows_;
    add(std::move(found), isTrusted);
  }

  std::string readKey() {
    const uint64_t line = scanner_.line();
    if (scanner_.peek() == '"') takeString();
    const std::vector<std::string> key = parseJsonStrings(scanner_.releasePiece());
    const int next = scanner_.skipBlanks();
    if (next == Scanner::kEnd) throw ReadError("the JSON is truncated: it stops within an object");
    if (key.empty() || next != ':')
      throw ReadError("the JSON is corrupt: line " + std::to_string(line) + " lacks a field's name");
    scanner_.skip();
    scanner_.skipBlanks();
    return key[0];
  }

  void readField(const std::string& key) {
    const int next = scanner_.peek();
    const bool isOutermost = frames_.size() == 1, nests = next == '[' || next == '{';
    const bool isColumn = column_.match(key) != Column::Match::None;
    if (isOutermost) noteField(key);
    if (frames_.back().isRow || (!nests && !isColumn)) {
      skipValue();
    } else if (!nests) {
      frames_.back().isRow = true;
      if (!isOutermost) frames_[frames_.size() - 2].hasRows = true;
      takeValue();
      addRow(parsePiece([&](const std::string& json) { return parseJsonCell(json, column_); }), true);
    } else if (isColumn && (next == '[' || isOutermost)) {
      isDataset_ = frames_.back().hasColumn = true;
      open(Holds::Cells);
    } else if (isColumn) {
      open(Holds::Nothing);  // a schema's account of the column
    } else if (key == "columns" && next == '[') {
      takeValue();
      const std::vector<std::string> names = parseJsonStrings(scanner_.releasePiece());
      position_ = column_.findIn(names);
      if (position_) isDataset_ = frames_.back().hasColumn = true;
      for (const std::string& name : names) noteField(name);
    } else if (frames_.size() == kDeepestWrapper || (key == "index" && position_)) {
      open(Holds::Nothing);
    } else {
      open(next == '[' ? Holds::Rows : Holds::Fields);
    }
  }

  void readElement(Holds holds) {
    takeValue();
    JsonRow found = parsePiece([&](const std::string& json) {
      return holds == Holds::Cells ? parseJsonCell(json, column_) : parseJsonRow(json, column_, position_);
    });
    Frame& frame = frames_.back();
    frame.hasRows = frame.hasRows || found.namesColumn || holds == Holds::Cells;
    addRow(std::move(found), frame.hasRows || (frames_.size() == 1 && isDataset_));
    if (held_.size() < kRowsOnTrial) return;
    if (frames_.size() == 1) throwMissingColumn();
    frame.holds = Holds::Nothing;
  }

  // False if the line ends first, which no string may do.
  bool takeString() {
    scanner_.take();
    while (true) {
      const int next = scanner_.takeUntil([](int c) { return c == '"' || c == '\\' || c == '\n'; });
      if (next == '\n' || next == Scanner::kEnd) return false;
      scanner_.take();
      if (next == '"') return true;
      scanner_.take();
    }
  }

  void takeValue() {
    const uint64_t firstLine = scanner_.line();
    int depth = 0;
    do {
      const int next = scanner_.peek();
      if (next == Scanner::kEnd) throw ReadError("the JSON is truncated: it stops within a value");
      if (next == '"') {
        // A row that has a line to itself ends with that line, whatever its quotes say.
        if (!takeString() && scanner_.peek() == '\n' && scanner_.line() == firstLine) return;
        continue;
      }
      scanner_.take();
      depth += static_cast<int>(next == '{' || next == '[') - static_cast<int>(next == '}' || next == ']');
      if (depth > 0) {
        scanner_.takeUntil([](int c) { return c == '"' || c == '{' || c == '[' || c == '}' || c == ']'; });
      } else if (next != '}' && next != ']') {
        scanner_.takeUntil([](int c) { return c == ',' || c == '}' || c == ']' || isLineEnd(c); });
      }
    } while (depth > 0);
  }

  void skipValue() {
    takeValue();
    scanner_.releasePiece();
  }

  std::vector<Frame> frames_;
  std::optional<size_t> position_;  // of the column, if rows are arrays
  uint64_t rows_ = 0;
};

}  // namespace

std::unique_ptr<RowReader> openJson(std::unique_ptr<Reader> text, const Column& column, JsonLayout layout) {
  if (layoutOf(text->peek(kLayoutSearchBytes), layout) == JsonLayout::Lines)
    return std::make_unique<LinesReader>(std::move(text), column);
  return std::make_unique<DocumentReader>(std::move(text), column);
}

}  // namespace clv::source
