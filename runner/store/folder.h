// A folder for results, held against other writers.
#pragma once

#include <string>
#include <vector>

#include <cstdint>
#include "runner/store/run.h"

namespace clv::store {

enum class Markdown : uint8_t { Leave, Write };  // report.md

class Folder {
 public:
  // Creates the folder and locks it. Throws std::runtime_error if it cannot, or if another process holds it.
  explicit Folder(std::string path, Markdown markdown = Markdown::Leave);
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  const std::string& path() const { return path_; }
  bool getsMarkdown() const { return markdown_ == Markdown::Write; }
  // Throws std::runtime_error, which mentions --overwrite, if it holds results of ours.
  void requireNoResults() const;
  // Throws std::runtime_error, which names them all, if this run would replace files that we did not write,
  // or that it reads.
  void requireRoomFor(const Run& run) const;
  // Removes the files of an earlier run, its reports among them, and no other.
  void removeResults() const;

 private:
  std::string path_;
  Markdown markdown_;
  int lock_ = -1;
};

// The files and folders that a run of ours has left there, if it holds one.
std::vector<std::string> outputsIn(const std::string& folder);

// Whether both exist and are one, by whatever paths.
bool isSameFolder(const std::string& a, const std::string& b);

// For each device, where its CSV files lie within the folder: "." for the only one, or else "pocl-3.1".
std::vector<std::string> deviceFoldersOf(const Run& run);

}  // namespace clv::store
