// What a run is to read.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "reference/plan/directives.h"
#include "runner/model/case.h"
#include "runner/model/selection.h"

namespace clv::source {

constexpr const char* kDefaultColumn = "kernel_code";

struct InputRequest {
  struct Root {
    std::string path;  // a file or a folder
    std::string name;  // what results call it
  };
  std::vector<Root> roots;
  Selection selection;
  std::vector<std::string> options;  // added to each program's own
  std::string idFolder;              // if given, ids are relative to it and not to their root
  SideFile sideFile;
  std::string column = kDefaultColumn;
  uint64_t sampleSize = 0;                    // 0 takes every source
  uint64_t seed = 0;                          // chooses the sample
  std::function<void()> onRecording = [] {};  // told that one is among the inputs
  // Told of what the user should know and no result will say.
  std::function<void(const std::string& message)> onNotice = [](const std::string&) {};
};

}  // namespace clv::source
