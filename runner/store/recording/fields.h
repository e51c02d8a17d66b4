// A recording's files as JSON text, and back. The only part that knows the fields' names.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "runner/store/recording/recording.h"

namespace clv::store::recording {

// A launch, with what decides whether it stays when a later one competes with it.
struct StoredLaunch {
  RecordedLaunch recorded;   // each `file` is a bare hash
  uint64_t time = 0;         // nanoseconds since 1970
  bool isBlank = false;      // it has memory, and every byte of that is zero
  bool isRequested = false;  // the user asked for this one
  std::string fileName;      // set by the reader
};

// From a text to its hash, or back.
using TextMap = std::function<std::string(const std::string&)>;

std::string formatHead();
std::string formatProgram(const RecordedProgram& program, const TextMap& storeText);  // without its kernels
std::string formatKernel(const std::vector<std::string>& omissions);
std::string formatLaunch(const StoredLaunch& launch);

// These throw std::invalid_argument, with the cause.
void checkHead(const std::string& text);
RecordedProgram parseProgram(const std::string& text, const TextMap& loadText);
std::vector<std::string> parseKernel(const std::string& text);
StoredLaunch parseLaunch(const std::string& text);

}  // namespace clv::store::recording
