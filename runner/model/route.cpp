#include "runner/model/route.h"

#include <algorithm>

namespace clv {

std::optional<Route> routeNamed(std::string_view name) {
  const auto* found = std::ranges::find(kRouteNames, name);
  if (found == kRouteNames.end()) return std::nullopt;
  return static_cast<Route>(found - kRouteNames.begin());
}

std::string idOnRoute(const std::string& id, Route route) {
  return route == Route::Source ? id : id + "@" + std::string(nameOf(route));
}

Route routeOfId(std::string_view id) {
  const size_t mark = id.rfind('@');
  return mark == std::string_view::npos ? Route::Source
                                        : routeNamed(id.substr(mark + 1)).value_or(Route::Source);
}

std::string withoutRoute(const std::string& id) {
  return routeOfId(id) == Route::Source ? id : id.substr(0, id.rfind('@'));
}

}  // namespace clv
