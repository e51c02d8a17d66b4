// A sorted map of strings in a temporary file, for what grows with the number of cases.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace clv::store {

// Takes about 300 KB of memory whatever it holds. Every method throws std::runtime_error on a full disk.
class DiskMap {
 public:
  DiskMap();
  ~DiskMap();
  DiskMap(const DiskMap&) = delete;
  DiskMap& operator=(const DiskMap&) = delete;

  // False, with nothing changed, if the key is there.
  bool insert(std::string_view key, std::string_view value = "");
  std::optional<std::string> find(std::string_view key) const;
  // In the order of the keys' bytes.
  void forEach(const std::function<void(std::string_view key, std::string_view value)>& visit) const;

 private:
  bool step(sqlite3_stmt* statement) const;
  void close();

  sqlite3* database_ = nullptr;
  sqlite3_stmt *insert_ = nullptr, *find_ = nullptr, *all_ = nullptr;
};

}  // namespace clv::store
