#include "runner/source/table/row_cases.h"

#include <algorithm>
#include <utility>

#include "runner/source/files/source_text.h"

namespace clv::source {
namespace {

uint64_t& slotFor(uint64_t hash, std::vector<uint64_t>& slots) {
  size_t index = hash % slots.size();
  while (slots[index] != 0 && slots[index] != hash) index = (index + 1) % slots.size();
  return slots[index];
}

// What is wrong with a cell in any format.
std::optional<Row> rejectionOf(const std::string& cell, const std::string& column) {
  if (cell.empty()) return badRow("has an empty or null " + column);
  if (cell.size() > kSourceLimit) return oversizedRow("a source", kSourceLimit);
  if (cell.find('\0') != std::string::npos) return badRow("has binary data in " + column, cell);
  return std::nullopt;
}

}  // namespace

bool RowCases::remember(uint64_t hash) {
  if (used_ * 8 >= slots_.size() * 7) {
    std::vector<uint64_t> larger(std::max<size_t>(slots_.size() * 2, 1024));
    for (const uint64_t kept : slots_) {
      if (kept != 0) slotFor(kept, larger) = kept;
    }
    slots_ = std::move(larger);
  }
  const bool isNew = std::exchange(slotFor(hash, slots_), hash) == 0;
  used_ += isNew ? 1 : 0;
  return isNew;
}

std::optional<Case> RowCases::caseOf(Row row, const std::string& fileName) {
  const std::string number = std::to_string(row.number);
  const bool isNumbered = row.number > 0;
  if (row.text.starts_with(kByteOrderMark)) row.text.erase(0, kByteOrderMark.size());
  if (!row.problem) {
    if (std::optional<Row> rejection = rejectionOf(row.text, column_)) row = std::move(*rejection);
  }
  // What is left of a bad row may be some good row's source.
  if (row.problem && !row.text.empty()) row.text.insert(0, 1, '\0');

  Case input{.id = sourceHash(row.text),
             .file = isNumbered ? fileName + ":" + number : fileName,
             .open = Case::Open{}};
  const uint64_t hash = std::stoull(input.id, nullptr, 16);
  const bool isNew = remember(hash);
  if (row.problem) {
    if (!isNew) input.id += "~" + std::to_string(++badRepeats_[hash] + 1);
    if (isNumbered) row.problem->reason.insert(0, "row " + number + " ");
    settle(input, std::move(*row.problem));
    return input;
  }
  if (!isNew) return std::nullopt;
  input.program = std::make_shared<Program>(Program{.path = input.id + ".cl", .source = std::move(row.text)});
  return input;
}

}  // namespace clv::source
