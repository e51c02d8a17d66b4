// Finding, naming and choosing devices.
#pragma once

#include <string>
#include <vector>

#include "runner/device/protocol.h"

namespace clv::device {

class Driver;

// At least one device; otherwise throws std::runtime_error, whose message says what to do.
std::vector<Device> findDevices(const DeviceChoice& choice);
// The same through a worker that the caller goes on to use, as some drivers take seconds to start.
std::vector<Device> findDevices(const DeviceChoice& choice, Driver& lister);
// The library with which to make that worker.
std::string libraryOf(const DeviceChoice& choice);

// The step of findDevices() that needs no driver. It may select none.
std::vector<Device> selectDevices(const std::vector<DeviceDescription>& all, const DeviceChoice& choice);

}  // namespace clv::device
