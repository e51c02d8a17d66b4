#pragma once

#include <cstdlib>
#include <string>

namespace clv {

// Empty if it is not set.
inline std::string environmentValue(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// Where one of our caches lies, by the XDG convention. Empty if the user has no such place.
inline std::string cacheFolder(const std::string& name) {
  std::string base = environmentValue("XDG_CACHE_HOME");
  if (const std::string home = environmentValue("HOME"); !base.starts_with('/') && !home.empty())
    base = home + "/.cache";
  return base.starts_with('/') ? base + "/clverdict/" + name : "";
}

}  // namespace clv
