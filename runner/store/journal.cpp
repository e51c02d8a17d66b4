#include "runner/store/journal.h"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "runner/base/digest.h"
#include "runner/store/file_names.h"

namespace clv::store {
namespace {

bool continuesWith(std::ifstream& file, uint64_t length, const std::string& hash) {
  Digest digest;
  std::array<char, 8192> block;
  for (uint64_t left = length; left > 0;) {
    const size_t size = std::min<uint64_t>(left, block.size());
    if (!file.read(block.data(), static_cast<std::streamsize>(size))) return false;
    digest.addBytes({block.data(), size});
    left -= size;
  }
  return digest.take() == hash;
}

bool hasMore(std::ifstream& file) { return file.peek() != std::ifstream::traits_type::eof(); }

}  // namespace

std::string formatEntry(const JournalEntry& entry) {
  std::string line = entry.fingerprint;
  for (size_t i = 0; i < kStreamFiles.size(); ++i)
    line += " " + std::to_string(entry.lengths[i]) + " " + entry.hashes[i];
  return line + "\n";
}

Checkpoint findCheckpoint(const Folder& folder, const std::function<void(const std::string&)>& onBatch) {
  std::array<std::ifstream, kStreamFiles.size()> files;
  for (size_t i = 0; i < files.size(); ++i) files[i].open(folder.path() + kStreamFiles[i], std::ios::binary);
  std::ifstream journal(folder.path() + kJournalFile, std::ios::binary);
  if (!journal && hasMore(files[kResults]))
    throw std::runtime_error("cannot resume " + folder.path() + ": it has no journal.txt; use --overwrite");

  Checkpoint checkpoint;
  for (std::string line; std::getline(journal, line);) {
    std::istringstream words(line);
    JournalEntry entry;
    words >> entry.fingerprint;
    for (size_t i = 0; i < files.size(); ++i) {
      if (journal.eof() || !(words >> entry.lengths[i] >> entry.hashes[i]) ||
          !continuesWith(files[i], entry.lengths[i], entry.hashes[i]))
        return checkpoint;
    }
    onBatch(entry.fingerprint);
    checkpoint.journalSize += line.size() + 1;
    for (size_t i = 0; i < files.size(); ++i) checkpoint.sizes[i] += entry.lengths[i];
  }
  checkpoint.isEnd = std::none_of(files.begin(), files.end(), hasMore);
  return checkpoint;
}

}  // namespace clv::store
