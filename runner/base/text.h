// Small helpers for text that comes from users and drivers.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace clv::text {

// Safe for a terminal: control characters, direction overrides and invalid UTF-8 become `\xNN`.
std::string printableLine(std::string_view text);
// The same, but newlines and tabs stay.
std::string printableLines(std::string_view text);

// At most about `limit` bytes: the start and the end, with a mark between them.
std::string abridged(std::string_view text, size_t limit);

std::string lowerCase(std::string_view text);
std::string_view trimmed(std::string_view text);
// The non-empty pieces between any of `separators`.
std::vector<std::string> split(std::string_view text, std::string_view separators);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);

// Words between spaces, where double quotes hold a word together, as clBuildProgram reads its options.
std::vector<std::string> splitOptions(std::string_view options);

}  // namespace clv::text
