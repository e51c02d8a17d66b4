// -D options that go to a driver as lines of its source.
#pragma once

#include <string>

namespace clv::device {

// Drivers differ on quoting in their options, so we never rely on it.
inline bool needsQuotes(const std::string& word) {
  return word.find_first_of(" \t\n\"'\\") != std::string::npos;
}

inline std::string asDefineLine(std::string definition) {
  const size_t equals = definition.find('=');
  if (equals == std::string::npos) return "#define " + definition + " 1\n";
  definition[equals] = ' ';
  return "#define " + definition.substr(0, definition.find('\n')) + "\n";
}

}  // namespace clv::device
