// Reads a run's folder, a record at a time and in constant memory. In place of a folder it takes Google
// Benchmark's JSON, which it holds whole.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "runner/store/run.h"

namespace clv::store {

// These throw std::runtime_error, naming the file and the line, for a folder that is no run, a newer format
// or damage.
Run readRun(const std::string& folder);

// How many results a finished run wrote, whatever results.jsonl has now.
uint64_t resultsWrittenTo(const std::string& folder, const Run& run);

class Reader {
 public:
  enum class Programs : uint8_t { Load, Leave };

  explicit Reader(const std::string& folder, Programs programs = Programs::Load);
  Reader(Reader&&) noexcept;
  Reader& operator=(Reader&&) noexcept;
  ~Reader();

  const Run& run() const;
  // False for a folder without cases.jsonl: no record has a program, seconds, hashes or a baseline's status.
  bool hasPrograms() const;
  // In the order of results.jsonl. Neighbours with the same program share its pointer. An unfinished run ends
  // at its last whole record.
  std::optional<Record> next();

 private:
  class Source;
  class Files;
  class Benchmarks;
  std::unique_ptr<Source> source_;
};

}  // namespace clv::store
