#include "runner/store/disk_map.h"

#include <sqlite3.h>

#include <stdexcept>

namespace clv::store {
namespace {

constexpr const char* kSetUp =
    "PRAGMA cache_size = -256; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA temp_store = FILE;"
    "CREATE TABLE map (key BLOB PRIMARY KEY, value BLOB) WITHOUT ROWID; BEGIN";

[[noreturn]] void fail(const std::string& why) {
  throw std::runtime_error("cannot keep a temporary file (" + why + "); free some space, or set TMPDIR");
}

void bind(sqlite3_stmt* statement, int place, std::string_view bytes) {
  sqlite3_bind_blob64(statement, place, bytes.empty() ? "" : bytes.data(), bytes.size(), SQLITE_STATIC);
}

std::string_view column(sqlite3_stmt* statement, int place) {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, place));
  return {bytes, static_cast<size_t>(sqlite3_column_bytes(statement, place))};
}

}  // namespace

DiskMap::DiskMap() {
  const auto prepare = [&](const char* text, sqlite3_stmt*& statement) {
    return sqlite3_prepare_v2(database_, text, -1, &statement, nullptr) == SQLITE_OK;
  };
  // With no name, the file is made when the cache overflows, and unlinked at once.
  if (sqlite3_open("", &database_) == SQLITE_OK &&
      sqlite3_exec(database_, kSetUp, nullptr, nullptr, nullptr) == SQLITE_OK &&
      prepare("INSERT OR IGNORE INTO map VALUES (?, ?)", insert_) &&
      prepare("SELECT value FROM map WHERE key = ?", find_) &&
      prepare("SELECT key, value FROM map ORDER BY key", all_))
    return;
  const std::string why = sqlite3_errmsg(database_);
  close();
  fail(why);
}

DiskMap::~DiskMap() { close(); }

void DiskMap::close() {
  for (sqlite3_stmt* statement : {insert_, find_, all_}) sqlite3_finalize(statement);
  sqlite3_close(database_);
}

bool DiskMap::step(sqlite3_stmt* statement) const {
  const int code = sqlite3_step(statement);
  if (code != SQLITE_ROW && code != SQLITE_DONE) fail(sqlite3_errmsg(database_));
  return code == SQLITE_ROW;
}

bool DiskMap::insert(std::string_view key, std::string_view value) {
  sqlite3_reset(insert_);
  bind(insert_, 1, key);
  bind(insert_, 2, value);
  step(insert_);
  return sqlite3_changes(database_) > 0;
}

std::optional<std::string> DiskMap::find(std::string_view key) const {
  bind(find_, 1, key);
  std::optional<std::string> value;
  if (step(find_)) value = column(find_, 0);
  sqlite3_reset(find_);
  return value;
}

void DiskMap::forEach(const std::function<void(std::string_view key, std::string_view value)>& visit) const {
  sqlite3_reset(all_);
  while (step(all_)) visit(column(all_, 0), column(all_, 1));
}

}  // namespace clv::store
