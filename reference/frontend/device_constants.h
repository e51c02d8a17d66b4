// The CLK_ constants. The specification names them and leaves their values to the device, so a source is
// compiled with the device's values, and these are translated wherever a builtin gives them a meaning.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "reference/frontend/attempt.h"

namespace clv::frontend {

// Constants whose values must be told apart from one another.
enum class Family : uint8_t { Sampler, Fence, ChannelOrder, ChannelType };

std::optional<Family> familyOf(std::string_view name);

// Lists each constant in `macrosToProbe` as "(NAME)": it need not be a macro on the device.
void askForValues(Family family, const Dialect& dialect, Attempt& attempt);

// The end of the prelude, which gives each probed constant the device's value.
std::string defineDeviceConstants(const Dialect& dialect);

// From each value that means something on the device to the machine's, which is Clang's.
using Translation = std::map<uint32_t, uint32_t>;

// Empty if the device's values are Clang's, or are not known yet.
Translation translationOf(Family family, const Dialect& dialect);

// Whether Clang's own constants can make the value, with one choice for each field.
bool isClangValue(Family family, uint32_t value);

}  // namespace clv::frontend
