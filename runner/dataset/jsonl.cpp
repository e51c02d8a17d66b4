#include "runner/dataset/jsonl.h"

#include <algorithm>
#include <fstream>
#include <limits>
#include <nlohmann/json.hpp>

#include "runner/dataset/source_text.h"
#include "runner/text/text.h"

namespace clv::dataset {
namespace {

constexpr std::string_view kField = "kernel_code";

// The row's source; otherwise `fault` says why there is none.
std::optional<std::string> codeOf(std::string_view line, std::string& fault) {
  nlohmann::json row = nlohmann::json::parse(line, nullptr, /*allow_exceptions=*/false);
  if (!row.is_object()) {
    fault = row.is_discarded() ? "is not one JSON value in UTF-8" : "is not a JSON object";
    return std::nullopt;
  }
  fault = "has no field " + std::string(kField);
  for (auto field = row.begin(); field != row.end(); ++field) {
    if (text::lowerCase(text::trimmed(field.key())) != kField) continue;
    if (field->is_string()) return std::move(field->get_ref<std::string&>());
    fault = "has a " + std::string(kField) + " that is not a string";
  }
  return std::nullopt;
}

class JsonlSource final : public UnitSource {
 public:
  JsonlSource(std::string path, std::string name)
      : path_(std::move(path)), name_(std::move(name)), file_(path_, std::ios::binary) {}

  std::optional<WorkUnit> next() override {
    if (finished_) return std::nullopt;
    for (std::string line; std::getline(file_, line);) {
      if (++lineNumber_ == 1) {
        if (isUtf16(line))
          return wholeFile({InputProblem::Kind::NotAProgram, "the file is in UTF-16; save it as UTF-8"});
        if (line.find('\0') != std::string::npos)
          return wholeFile({InputProblem::Kind::NotAProgram, "binary data, not JSON lines"});
      }
      if (line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
      if (const std::string_view row = text::trimmed(line); !row.empty()) return unitOf(row);
    }
    if (!file_.eof()) return wholeFile({InputProblem::Kind::Unreadable, "cannot read the file"});
    if (!hasRows_) return wholeFile({InputProblem::Kind::NotAProgram, "the file has no rows"});
    return std::nullopt;
  }

  uint64_t estimateSize() override {
    std::ifstream file(path_, std::ios::binary);
    uint64_t lines = 0;
    while (file.ignore(std::numeric_limits<std::streamsize>::max(), '\n').gcount() > 0) ++lines;
    return lines;
  }

 private:
  WorkUnit unitOf(std::string_view row) {
    hasRows_ = true;
    std::string fault;
    std::optional<std::string> code = codeOf(row, fault);
    WorkUnit unit{.id = contentHash(code ? *code : row), .file = name_ + ":" + std::to_string(lineNumber_)};
    unit.path = unit.id + ".cl";
    if (code) {
      setSource(unit, std::move(*code));
    } else {
      unit.problem = {InputProblem::Kind::NotAProgram, "line " + std::to_string(lineNumber_) + " " + fault};
    }
    return unit;
  }

  WorkUnit wholeFile(InputProblem problem) {
    finished_ = true;
    return {.id = escapeId(name_.substr(name_.rfind('/') + 1)), .file = name_, .problem = std::move(problem)};
  }

  std::string path_, name_;
  std::ifstream file_;
  uint64_t lineNumber_ = 0;
  bool hasRows_ = false, finished_ = false;
};

}  // namespace

std::unique_ptr<UnitSource> openJsonl(const std::string& path, const std::string& name) {
  return std::make_unique<JsonlSource>(path, name);
}

bool mentionsKernelCode(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string line;
  constexpr int kLinesToTry = 10;
  for (int i = 0; i < kLinesToTry && std::getline(file, line); ++i) {
    std::erase(line, '\0');  // so that UTF-16 gets its message
    if (text::lowerCase(line).find('"' + std::string(kField) + '"') != std::string::npos) return true;
  }
  return false;
}

}  // namespace clv::dataset
