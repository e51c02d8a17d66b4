// A folder for results, held against other writers.
#pragma once

#include <string>
#include <vector>

#include "runner/store/run.h"

namespace clv::store {

class Folder {
 public:
  // Creates the folder and locks it. Throws std::runtime_error if it cannot, or if another process holds it.
  explicit Folder(std::string path);
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  const std::string& path() const { return path_; }
  // Throws std::runtime_error, which mentions --overwrite, if a file that a run writes is there.
  void requireNoResults() const;
  // Removes the files that a run writes, index.html, junit.xml and report.md among them, and no other.
  void removeResults() const;

 private:
  std::string path_;
  int lock_ = -1;
};

// Whether both exist and are one, by whatever paths.
bool isSameFolder(const std::string& a, const std::string& b);

// For each device, where its CSV files lie within the folder: "." for the only one, or else "pocl-3.1".
std::vector<std::string> deviceFoldersOf(const Run& run);

}  // namespace clv::store
