// What `clverdict record` keeps of an application: its programs, and a few launches of each kernel.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "reference/plan/recorded_launch.h"

namespace clv::store {

// One source, as it was built or compiled.
struct RecordedUnit {
  std::string source;
  std::string options;    // the application's string, as it was
  std::string directory;  // the application's, where relative paths start
  // The bytes of the files that it may include, by absolute path.
  std::map<std::string, std::string> includes;
  // Those of the headers that clCompileProgram was handed, by their names in `#include`.
  std::map<std::string, std::string> headers;
};

struct RecordedKernel {
  std::vector<RecordedLaunch> launches;  // in the order in which they were made; `file` is an absolute path
  std::vector<std::string> omissions;    // why other launches could not be kept, each reason once
};

struct RecordedProgram {
  // A hash of the sources and options, less what differs from one run of an application to the next.
  std::string id;
  std::vector<RecordedUnit> units;  // several if they were linked
  std::string linkOptions;
  // Where it was built.
  std::string platform, device, driverVersion;
  std::map<std::string, RecordedKernel> kernels;  // those that were launched, by name
  bool wasBuilt = true;                           // false if the driver refused it, or never came back
};

// Whether the folder claims to be a recording, of any version.
bool isRecording(const std::filesystem::path& folder);
// These two throw std::runtime_error, with the file and the cause, for a damaged recording or a later
// version.
std::vector<std::string> programsOfRecording(const std::filesystem::path& folder);  // their ids, sorted
RecordedProgram readRecordedProgram(const std::filesystem::path& folder, const std::string& id);

}  // namespace clv::store
