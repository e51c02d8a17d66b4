// The variables of the environment that change what a driver does. No others are ever recorded.
#pragma once

#include <string_view>

#include "runner/model/device.h"

namespace clv::device {

bool isDriverVariable(std::string_view name);

// Those that are set now, and that a worker gets as they are.
Variables driverVariables();

}  // namespace clv::device
