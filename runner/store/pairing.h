// Which device of one run is which of another.
#pragma once

#include <optional>
#include <vector>

#include "runner/model/device.h"

namespace clv::store {

// For each earlier device, its place among the later ones. A driver's version, the hardware's name and the
// label may each have changed. Two runs of one device always pair.
std::vector<std::optional<size_t>> pairDevices(const std::vector<Device>& earlier,
                                               const std::vector<Device>& later);

}  // namespace clv::store
