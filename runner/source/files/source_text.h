// From the bytes of a file or a row to a program's source.
#pragma once

#include <string>
#include <string_view>

#include "runner/model/case.h"
#include "runner/source/files/limits.h"

namespace clv::source {

// Gives the case a program, or settles it if the text cannot be a source.
void setSource(Case& input, std::string path, std::string text);

// With LF for each CRLF and each lone CR.
std::string withLineFeeds(std::string_view text);

// hashOf(), with each line end taken as LF, since saving a table may change those within its cells.
std::string sourceHash(std::string_view source);

}  // namespace clv::source
