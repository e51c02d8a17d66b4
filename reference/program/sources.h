// A program of several sources is kept as one text, with a directive between them. So it is stored, shown and
// shrunk like any other, and a line has one number wherever it is named.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clv {

constexpr std::string_view kNextSourceDirective = "// clverdict: source";

// Blanks around it do not count.
bool isNextSourceDirective(std::string_view line);

// The translation units, at least one. Each starts with as many empty lines as the text has before it.
std::vector<std::string> sourcesIn(std::string_view text);

}  // namespace clv
