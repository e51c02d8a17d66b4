// What an answer of the reference depends on besides its request: included files, and the reference's own
// code.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace clv::planner {

// By path, a text that changes when the file does.
using FileStates = std::map<std::string, std::string>;

// Nothing for any other kind of file, or a larger one.
std::optional<std::string> readRegularFile(const std::string& path, uint64_t mostBytes);

// A hash of the bytes, or a word for a folder or for nothing at all. There is none for what cannot be read
// twice.
std::optional<std::string> contentStateOf(const std::string& path);
// Cheap, and for large files: it changes whenever the file is written or replaced.
std::string stampOf(const std::string& path);

// In nanoseconds, by the clock that dates files.
int64_t fileTimeNow();
// The content states of paths that were found or not, from `since` on. Nothing if one may have changed since.
std::optional<FileStates> steadyStatesOf(const std::map<std::string, bool>& found, int64_t since);

struct LoadedCode {
  std::string identity;  // the same for the same executable and libraries, wherever they lie
  FileStates stamps;
};

// Of this process.
LoadedCode loadedCode();

}  // namespace clv::planner
