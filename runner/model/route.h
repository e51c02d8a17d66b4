// The way by which a program reaches a driver, and how a case's id names it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clv {

enum class Route : uint8_t {
  Source,
  Spirv,   // our Clang and Khronos's translator make a module of it
  Binary,  // the driver builds it, and a fresh worker loads the binary
  Link,    // through clCompileProgram and clLinkProgram, as a program of several sources does anyway
};

constexpr std::array<std::string_view, 4> kRouteNames{"source", "spirv", "binary", "link"};

constexpr std::string_view nameOf(Route route) { return kRouteNames[static_cast<size_t>(route)]; }
std::optional<Route> routeNamed(std::string_view name);

// `math/exp.float@spirv`. The route from source adds nothing.
std::string idOnRoute(const std::string& id, Route route);
Route routeOfId(std::string_view id);
// The id of the same case from source.
std::string withoutRoute(const std::string& id);

}  // namespace clv
