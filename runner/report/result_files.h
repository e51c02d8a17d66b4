// The files that a run leaves in its output folder. docs/results.md gives their format.
#pragma once

#include <fstream>
#include <string>
#include <vector>

#include "runner/device/devices.h"
#include "runner/judge/verdict.h"
#include "runner/pipeline/settings.h"

namespace clv::report {

struct RunRecord {
  std::vector<std::string> paths;
  std::vector<std::string> buildOptions;
  std::string baseline;
  device::DeviceChoice choice;
  pipeline::Settings settings;
  std::string clangVersion;
  std::vector<device::Device> devices;
};

// Every method throws std::system_error if a file cannot be written.
class ResultFiles {
 public:
  // Creates the folder, writes run.json and empties the other files.
  ResultFiles(const std::string& folder, const RunRecord& record);

  // Written through at once, so that a run that is killed leaves whole lines.
  void add(const judge::Result& result);

 private:
  class File {
   public:
    explicit File(std::string path);
    void addLine(const std::string& line);

   private:
    std::string path_;
    std::ofstream stream_;
  };

  std::vector<std::string> deviceNames_;
  File results_, details_;
  std::vector<File> failures_;  // by device
};

}  // namespace clv::report
