// What each route asks of a device, and hands to its driver. Pure functions.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/device/delivery.h"
#include "runner/model/device.h"
#include "runner/session/prepared_program.h"

namespace clv::session {

// A `skip` if the device cannot take the program by its route.
std::optional<Outcome> lackOfRoute(const Program& program, const DeviceDescription& device);

// For any route but that of SPIR-V.
device::Delivery deliveryOfSource(const PreparedProgram& prepared, std::vector<std::string> options);
device::Delivery deliveryOfModule(const PreparedProgram& prepared, std::string module);

}  // namespace clv::session
