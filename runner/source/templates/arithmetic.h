// Whole-number expressions, such as a template's `${ceil(n, tile) * size}`.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace clv::templates {

using LookUp = std::function<std::string(std::string_view name)>;

// Letters, digits, underscores and dots: a variable, perhaps with a property, or a numeral.
bool isOneWord(std::string_view text);

// Has + - * / %, brackets, min(a, b), max(a, b), ceil(a, b) and log2(a). Throws std::invalid_argument.
int64_t evaluate(std::string_view expression, const LookUp& lookUp);

}  // namespace clv::templates
