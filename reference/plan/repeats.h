// `repeat NAME=FIRST,LAST[,STEP]` ... `end` among directives.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace clv {

struct DirectiveLine {
  size_t number = 0;
  std::vector<std::string> words;
};

// Visits the other lines, once for each round of the repeats around them, with `@NAME` replaced. `number`
// follows the line at hand. Throws std::invalid_argument.
void expandRepeats(const std::vector<DirectiveLine>& lines, size_t& number,
                   const std::function<void(const std::vector<std::string>&)>& visit);

}  // namespace clv
