// gzip, zstd, xz and bzip2, each known by its first bytes.
#pragma once

#include <memory>

#include "runner/source/files/bytes.h"

namespace clv::source {

// Stops a decompression bomb.
class ExpansionGuard {
 public:
  explicit ExpansionGuard(const FileSource& file) : file_(file) {}
  // Throws ReadError once the file has yielded too much for its size.
  void count(size_t bytes);

 private:
  const FileSource& file_;
  uint64_t produced_ = 0;
};

bool isCompressed(Reader& bytes);
// `bytes` must be compressed, and come from `file`.
std::unique_ptr<Reader> decompress(std::unique_ptr<Reader> bytes, const FileSource& file);

}  // namespace clv::source
