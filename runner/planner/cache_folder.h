// Bytes by key, in a folder of bounded size that any number of processes may use at once.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>

namespace clv::planner {

// Whatever goes wrong with the folder costs only its entries: no method throws for it. A key is 16 hex
// digits.
class CacheFolder {
 public:
  // Creates the folder if it can. Beyond `mostBytes` on the disk, the entries that were used longest ago go.
  CacheFolder(std::string path, uint64_t mostBytes);

  // Nothing for an entry that is missing or damaged.
  std::optional<std::string> find(const std::string& key) const;
  bool contains(const std::string& key) const;
  void keep(const std::string& key, const std::string& bytes);

 private:
  // Removes entries until they take no more than `bytes`, and returns what they take.
  uint64_t shrinkTo(uint64_t bytes) const;

  std::string path_;
  uint64_t mostBytes_;
  std::atomic<bool> writable_ = true;
};

}  // namespace clv::planner
