// What a device must accept in a module, by the OpenCL SPIR-V Environment Specification: its chapters
// Required Capabilities and OpenCL Extensions.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reference/program/profile.h"

namespace clv::planner {

// Such as SPV_KHR_bit_instructions.
std::vector<std::string> spirvExtensionsOf(const Profile& profile);

// In words, unless the device must support it.
std::optional<std::string> lackOfCapability(uint32_t capability, const Profile& profile);

}  // namespace clv::planner
