// A file that a run is to read.
#pragma once

#include <string>

#include "runner/source/input_problem.h"

namespace clv::source {

struct InputFile {
  std::string path;        // to open
  std::string name;        // for results
  std::string relative;    // to the folder in which it was found; its name, if it was given itself
  std::string root;        // that folder, absolute
  std::string unpackedIn;  // for a member of an archive
  std::string id;          // from `relative`, escaped, and distinct within the run
  enum class Origin : uint8_t { Named, InFolder, InArchive } origin = Origin::Named;
  std::string problem;      // if it is already known that the file cannot be read
  bool isRecorded = false;  // `path` is that of a recording, and then the id of one of its programs
};

// The line that a file gets in place of its cases.
inline Case problemCase(const InputFile& file, InputProblem problem) {
  Case whole{.id = file.id, .file = file.name, .open = Case::Open{}};
  settle(whole, std::move(problem));
  return whole;
}

}  // namespace clv::source
