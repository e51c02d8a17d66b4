#pragma once

#include <string_view>

namespace clv {

// An option of our own: the driver gets no -cl-std, as from most applications.
constexpr std::string_view kDefaultVersionOption = "-cl-std=default";

}  // namespace clv
