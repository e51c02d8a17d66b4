// Records as JSON text, and back. The only part of the store that knows the fields' names.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runner/store/run.h"

namespace clv::store {

// Where some bytes lie in sources.txt.
struct Extent {
  uint64_t offset = 0, size = 0;
  std::string hash;

  friend bool operator==(const Extent&, const Extent&) = default;
};

// A Program with extents in place of its bytes.
struct StoredProgram {
  std::string path;
  Extent source;
  std::vector<std::string> options, features;
  bool generated = false;
  std::string directory;
  std::optional<Provenance> recorded;
  Route route = Route::Source;
  bool optimisesModule = false;
  std::map<std::string, Extent> includes;

  friend bool operator==(const StoredProgram&, const StoredProgram&) = default;
};

// What the files have for one case. Each parse function fills in the part that its line holds.
struct StoredCase {
  Record record;
  std::string device;
  std::optional<StoredProgram> program;
  bool isTyped = false;  // the line says why, and not only in words
};

// Each text ends with a newline.
std::string formatRun(const Run& run);
std::string formatResult(const Record& record, const std::string& device);
std::string formatDetails(const Record& record, const std::string& device);
std::string formatCase(const Record& record, const std::string& device,
                       const std::optional<StoredProgram>& program);
bool hasDetails(const Outcome& outcome);

// Whether a rate and its noise can be had of it. No other timing is written or read.
bool isFigure(const Timing& timing);
constexpr const char* kNoFigure = "its time, amount or spread is out of range";

// These throw std::invalid_argument, with the cause.
Run parseRun(const std::string& text);
StoredCase parseResult(const std::string& line);
StoredCase parseDetails(const std::string& line);
StoredCase parseCase(const std::string& line);

// The first field that keeps `later` from going on with `earlier`, with both values.
std::optional<std::string> firstDifference(const Run& earlier, const Run& later);

}  // namespace clv::store
