// Finding, naming and choosing devices.
#pragma once

#include <string>
#include <vector>

#include "runner/device/protocol.h"

namespace clv::device {

class Driver;

struct Device {
  Description description;
  std::string library;  // from --icd, or empty
  std::string driver;   // short, and fit for a folder's name: "pocl-3.1"
  std::string name;     // as the results give it; distinct within a run
};

struct DeviceChoice {
  std::string text;     // --device
  std::string library;  // --icd
  std::string label;    // --label
};

// At least one device; otherwise throws std::runtime_error, whose message says what to do.
std::vector<Device> findDevices(const DeviceChoice& choice);
// The same through a worker that the caller goes on to use, as some drivers take seconds to start.
std::vector<Device> findDevices(const DeviceChoice& choice, Driver& lister);
// The library with which to make that worker.
std::string libraryOf(const DeviceChoice& choice);

// The step of findDevices() that needs no driver. It may select none.
std::vector<Device> selectDevices(const std::vector<Description>& all, const DeviceChoice& choice);

}  // namespace clv::device
