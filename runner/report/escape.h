// Any bytes as text in each format that a report uses. Control characters and bad UTF-8 show as `\xNN`.
#pragma once

#include <string>
#include <string_view>

namespace clv::report {

// Plain text, with its newlines and tabs.
std::string shownLines(std::string_view text);
// The same JSON, safe inside a <script> element.
std::string scriptText(std::string_view json);
// For an element's content or an attribute in double quotes.
std::string xmlText(std::string_view text);
// On one line, for a paragraph or a table's cell.
std::string markdownText(std::string_view text);
// One word for a POSIX shell. A word that cannot be printed takes the $'...' form, which bash and zsh read.
std::string shellWord(std::string_view text);

}  // namespace clv::report
