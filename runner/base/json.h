// The library that writes all of our JSON. It is slow to compile, so keep it out of public headers.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace clv {

using Json = nlohmann::ordered_json;

// ASCII only, whatever bytes the strings hold.
inline std::string jsonText(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

}  // namespace clv
