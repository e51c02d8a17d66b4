// Tells what a file holds, from its name and its first bytes, and opens it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "runner/source/files/bytes.h"
#include "runner/source/table/rows.h"

namespace clv::source {

enum class Format : uint8_t { Unknown, Kernel, Template, Archive, JsonLines, Json, Csv, Arrow, Parquet };

constexpr bool holdsRows(Format format) { return format >= Format::JsonLines; }

std::string withoutCompressionSuffix(const std::string& path);
// Looks past a suffix such as `.gz`.
Format formatOfName(const std::string& path);

struct OpenFile {
  std::string path;
  Format format = Format::Unknown;
  std::unique_ptr<Reader> bytes;     // decompressed, and decoded if they are text
  const FileSource* file = nullptr;  // which `bytes` owns
  bool isSeekable = false;           // `path` can be opened again, and holds these very bytes
};

// Reads the file just once, as it may be a pipe. Both throw ReadError.
OpenFile openFile(const std::string& path, const Column& column);
std::unique_ptr<RowReader> openRows(OpenFile file, const Column& column);

}  // namespace clv::source
