// RapidJSON, because it takes the NaN that Python writes, and passes on bytes that are not UTF-8.
#include "runner/source/table/json_row.h"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <utility>

#include "runner/base/text.h"

namespace clv::source {
namespace {

constexpr int kDeepestNesting = 200;
constexpr size_t kFieldsShown = 20;
constexpr const char* kStopsShort = "it stops short, as if truncated";

// Turns the parser's events into value() and key(), with the number of brackets around each.
template <class Derived>
class Handler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Derived> {
 public:
  enum class Type : uint8_t { String, Null, Object, Array, Other };

  bool Default() { return report(Type::Other); }
  bool Null() { return report(Type::Null); }
  bool String(const char* text, rapidjson::SizeType size, bool) { return report(Type::String, {text, size}); }
  bool Key(const char* text, rapidjson::SizeType size, bool) {
    static_cast<Derived*>(this)->key({text, size}, depth_);
    return true;
  }
  bool StartObject() { return report(Type::Object) && ++depth_ <= kDeepestNesting; }
  bool StartArray() { return report(Type::Array) && ++depth_ <= kDeepestNesting; }
  bool EndObject(rapidjson::SizeType) { return --depth_ >= 0; }
  bool EndArray(rapidjson::SizeType) { return --depth_ >= 0; }

  // What is wrong with the text, if anything.
  std::string parse(const std::string& json) {
    rapidjson::StringStream stream(json.c_str());
    const rapidjson::ParseResult result =
        rapidjson::Reader().Parse<rapidjson::kParseNanAndInfFlag | rapidjson::kParseTrailingCommasFlag>(
            stream, *static_cast<Derived*>(this));
    if (!result.IsError()) return stream.Tell() == json.size() ? "" : "it holds a NUL byte";
    if (result.Code() == rapidjson::kParseErrorTermination) return "it is nested too deeply";
    if (stream.Tell() >= json.size()) return kStopsShort;
    std::string cause = text::lowerCase(rapidjson::GetParseError_En(result.Code()));
    if (cause.ends_with('.')) cause.pop_back();
    return cause + ", at byte " + std::to_string(result.Offset() + 1);
  }

 private:
  bool report(Type type, std::string_view text = {}) {
    static_cast<Derived*>(this)->value(type, text, depth_);
    return true;
  }

  int depth_ = 0;
};

class CellFinder : public Handler<CellFinder> {
 public:
  CellFinder(const Column& column, std::optional<size_t> position) : column_(column), position_(position) {}
  void expectCell() { isCellNext_ = true; }

  void key(std::string_view name, int depth) {
    if (depth == 1) {
      // Hugging Face's viewer wraps each row: {"row_idx": 0, "row": {...}}.
      isInWrapper_ = name == "row";
      if (found_.fields.size() < kFieldsShown) found_.fields.emplace_back(name);
    }
    if (depth != 1 && (depth != 2 || !isInWrapper_)) return;
    const Column::Match match = column_.match(name);
    isCellNext_ = match != Column::Match::None && match >= bestMatch_;
    bestMatch_ = std::max(bestMatch_, match);
  }

  void value(Type type, std::string_view text, int depth) {
    if (depth == 0) outermost_ = type;
    if (depth == 1 && outermost_ == Type::Array && elements_++ == position_) isCellNext_ = true;
    if (!std::exchange(isCellNext_, false)) return;
    found_.namesColumn = true;
    const bool isText = type == Type::String || type == Type::Null;
    found_.row =
        isText ? Row{.text = std::string(text)} : badRow("has a " + column_.name() + " that is not text");
  }

  JsonRow find(const std::string& json) {
    if (const std::string flaw = parse(json); !flaw.empty()) {
      found_.row = badRow("is not JSON: " + flaw, json);
      found_.stopsShort = flaw == kStopsShort;
    } else if (!found_.namesColumn) {
      found_.row = outermost_ == Type::Object ? badRow("has no " + column_.name())
                                              : badRow("is not a JSON object", json);
    }
    return std::move(found_);
  }

 private:
  const Column& column_;
  std::optional<size_t> position_;
  JsonRow found_;
  Type outermost_ = Type::Other;
  Column::Match bestMatch_ = Column::Match::None;
  size_t elements_ = 0;
  bool isCellNext_ = false, isInWrapper_ = false;
};

struct StringCollector : Handler<StringCollector> {
  void key(std::string_view, int) {}
  void value(Type type, std::string_view text, int depth) {
    constexpr size_t kMostColumns = 100'000;
    if ((depth == 1 || (depth == 0 && type == Type::String)) && strings.size() < kMostColumns)
      strings.emplace_back(text);
  }

  std::vector<std::string> strings;
};

}  // namespace

JsonRow parseJsonRow(const std::string& json, const Column& column, std::optional<size_t> position) {
  return CellFinder(column, position).find(json);
}

JsonRow parseJsonCell(const std::string& json, const Column& column) {
  CellFinder finder(column, std::nullopt);
  finder.expectCell();
  return finder.find(json);
}

std::vector<std::string> parseJsonStrings(const std::string& json) {
  StringCollector collector;
  return collector.parse(json).empty() ? std::move(collector.strings) : std::vector<std::string>{};
}

}  // namespace clv::source
