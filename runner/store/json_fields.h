// What the store's readers of JSON share. For its own sources only, as it brings in the JSON library.
#pragma once

#include <string>

#include "runner/base/json.h"

namespace clv::store {

constexpr size_t kReasonLimit = 1000;  // bytes

// A field that may be absent.
template <class T>
void take(const Json& json, const char* field, T& value) {
  if (const auto found = json.find(field); found != json.end() && !found->is_null()) value = found->get<T>();
}

// Without the library's own number for it.
inline std::string messageOf(const Json::exception& error) {
  const std::string message = error.what();
  return message.substr(message.find("] ") + 2);
}

}  // namespace clv::store
