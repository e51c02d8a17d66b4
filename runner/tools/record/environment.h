// The variables that bring the layer into an application.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace clv::record {

// Changes to the environment. One with no value is removed.
using Variables = std::map<std::string, std::optional<std::string>>;

// Throws std::runtime_error if the layer is missing.
Variables variablesForApplication(const std::string& stateFile);

// Where the sources of binaries are kept from one recording to the next. Empty if caching is off.
std::string binaryCacheFolder();

}  // namespace clv::record
