// The commands. Each returns its exit code, and throws when it cannot do its job.
#pragma once

#include <string>
#include <vector>

#include "runner/dataset/inputs.h"
#include "runner/device/devices.h"
#include "runner/pipeline/settings.h"

namespace clv::cli {

struct Options {
  std::vector<std::string> paths;  // none means the built-in corpus
  std::string out;
  std::string idFolder;
  std::string baseline;
  std::string sideFile;
  device::DeviceChoice choice;
  pipeline::Settings settings;
  std::vector<std::string> buildOptions;  // a word each
  size_t valuesShown = 4;
};

int listDevices(const Options& options);
int run(const Options& options);
int check(const Options& options);
int listCases(const Options& options);
int explain(const Options& options);

dataset::InputRequest inputRequestOf(const Options& options);

}  // namespace clv::cli
