// Finding, naming and choosing devices.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runner/device/protocol.h"
#include "runner/device/worker_slot.h"

namespace clv::device {

class Driver;

// At least one device; otherwise throws std::runtime_error, whose message says what to do.
std::vector<Device> findDevices(const DeviceChoice& choice);

// The same, with the driver of the first device already loaded, as some take seconds to start. That one is
// not confined, so it is for our own kernels alone.
struct Listing {
  std::vector<Device> devices;
  std::shared_ptr<Driver> firstDriver;
};
Listing listDevices(const DeviceChoice& choice, Threads threads);

// For a session. Its worker starts with the first request.
std::shared_ptr<Driver> driverOf(const Device& device, Threads threads = Threads::Few);

// The step of findDevices() that needs no driver. It may select none.
std::vector<Device> selectDevices(const std::vector<DeviceDescription>& all, const DeviceChoice& choice);

}  // namespace clv::device
