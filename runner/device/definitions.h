// The build options that have a value, those for a linker, and the -D options that go to a driver as lines of
// its source.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runner/base/text.h"

namespace clv::device {

struct BuildOption {
  std::string flag;
  std::optional<std::string> value;  // of -D and -I, whether it was joined to the flag or followed it
};

inline std::vector<BuildOption> buildOptionsIn(const std::vector<std::string>& words) {
  std::vector<BuildOption> options;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string flag = words[i].substr(0, 2);
    if (flag != "-D" && flag != "-I") {
      options.push_back({words[i], std::nullopt});
    } else {
      options.push_back({flag, words[i] == flag && i + 1 < words.size() ? words[++i] : words[i].substr(2)});
    }
  }
  return options;
}

// Those that the API lists under Program Linking Options. They have been compiled in, so one source is linked
// without them: a driver that refuses them would otherwise hide every fault behind that one.
inline std::string linkerOptionsAmong(const std::string& options, size_t sourceCount) {
  if (sourceCount == 1) return "";
  static const std::set<std::string> kKnown{"-cl-denorms-are-zero",          "-cl-no-signed-zeros",
                                            "-cl-unsafe-math-optimizations", "-cl-finite-math-only",
                                            "-cl-fast-relaxed-math",         "-cl-no-subgroup-ifp"};
  std::vector<std::string> words = text::split(options, " ");
  std::erase_if(words, [](const std::string& word) { return !kKnown.contains(word); });
  return text::join(words, " ");
}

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
