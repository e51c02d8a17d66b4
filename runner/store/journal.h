// How far a run got. journal.txt has a line for each finished batch: the fingerprint of its input, then the
// length and the hash of what it added to each file. So the files may be torn or out of step in any way.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>

#include "runner/base/files.h"
#include "runner/store/file_names.h"
#include "runner/store/folder.h"

namespace clv::store {

// The end of the last batch that is whole in every file.
struct Checkpoint {
  uint64_t journalSize = 0;
  std::array<uint64_t, kStreamFiles.size()> sizes{};
  bool isEnd = false;  // nothing follows it in any file
};

struct JournalEntry {
  std::string fingerprint;
  std::array<uint64_t, kStreamFiles.size()> lengths{};
  std::array<std::string, kStreamFiles.size()> hashes;
};

std::string formatEntry(const JournalEntry& entry);

// Changes nothing. Calls `onBatch` with the fingerprint of each batch up to the checkpoint, in order. Throws
// std::runtime_error for results that have no journal.
Checkpoint findCheckpoint(const Folder& folder, const std::function<void(const std::string&)>& onBatch);

}  // namespace clv::store
