// Writing that notices a full disk.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clv {

// Every method throws std::system_error.
class AppendedFile {
 public:
  // Creates the file, or cuts it to `size` bytes.
  AppendedFile(std::string path, uint64_t size);
  ~AppendedFile();
  AppendedFile(const AppendedFile&) = delete;
  AppendedFile& operator=(const AppendedFile&) = delete;

  // Written through at once. If it fails, no part of `bytes` stays.
  void add(std::string_view bytes);
  void sync();
  uint64_t size() const { return size_; }

 private:
  [[noreturn]] void fail(int error) const;

  std::string path_;
  int descriptor_;
  uint64_t size_;
};

// Appears whole at commit(), or not at all.
class WholeFile {
 public:
  static constexpr const char* kDraftSuffix = ".clverdict-draft";

  explicit WholeFile(const std::string& path) : path_(path), draft_(path + kDraftSuffix, 0) {}
  ~WholeFile();

  void add(std::string_view bytes);
  void commit();

 private:
  std::string path_, pending_;
  AppendedFile draft_;
};

}  // namespace clv
