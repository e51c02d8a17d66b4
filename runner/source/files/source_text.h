// From the bytes of a file or a row to a program's source.
#pragma once

#include <string>
#include <string_view>

#include "runner/source/files/limits.h"
#include "runner/source/unit.h"

namespace clv::source {

// Sets the unit's source, or its problem if the text cannot be one.
void setSource(WorkUnit& unit, std::string text);

// With LF for each CRLF and each lone CR.
std::string withLineFeeds(std::string_view text);

// hashOf(), with each line end taken as LF, since saving a table may change those within its cells.
std::string sourceHash(std::string_view source);

}  // namespace clv::source
