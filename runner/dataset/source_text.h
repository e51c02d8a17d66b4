// From the bytes of a file or a row to a program's source.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "runner/dataset/unit.h"

namespace clv::dataset {

constexpr size_t kSourceLimit = 16 << 20;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Sets the unit's source, or its problem if the bytes cannot be one.
void setSource(WorkUnit& unit, std::string bytes);

bool isUtf16(std::string_view bytes);
// The first 16 hex digits of the SHA-256.
std::string contentHash(std::string_view bytes);

}  // namespace clv::dataset
