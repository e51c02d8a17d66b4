// A device under test, as it describes itself and as the results name it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reference/program/profile.h"

namespace clv {

struct DeviceDescription {
  uint32_t index = 0;  // among the devices of all platforms, in the loader's order
  std::string platform, platformVersion, name, vendor, type, version, driverVersion;
  Profile profile;  // as far as queries give it
  uint32_t computeUnits = 0;
  uint64_t cacheBytes = 0;
  bool isBigEndian = false;
  bool hasLinker = false;
  std::set<int> spirvVersions;  // of the modules that it takes: 100, 110 and so on
};

using Variables = std::map<std::string, std::string>;  // of the environment, by name

inline std::string familyOfDriver(const std::string& driver) { return driver.substr(0, driver.find('-')); }

// How the workers of a device elsewhere are started.
struct Launcher {
  std::string command;  // --launcher, a line for the shell; empty for a device of this machine
  std::string worker;   // --worker, a path on the other side; empty for the path that it has here

  bool isGiven() const { return !command.empty(); }
};

struct Device {
  DeviceDescription description;
  std::string library;                   // from --icd, or empty
  std::string driver;                    // short, and fit for a folder's name: "pocl-3.1"
  std::string name;                      // as the results give it; distinct within a run
  std::vector<std::string> loadedFiles;  // by the process that listed it
  std::optional<Variables> variables;    // those that drivers read; the first release did not record them
  Launcher launcher;                     // one that was read from a folder is only ever shown

  // Its driver without the version: "pocl".
  std::string family() const { return familyOfDriver(driver); }
};

struct DeviceChoice {
  std::string text;     // --device
  std::string library;  // --icd
  std::string label;    // --label
  Launcher launcher;
};

}  // namespace clv
