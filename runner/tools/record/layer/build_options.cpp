#include "runner/tools/record/layer/build_options.h"

#include <algorithm>
#include <optional>

#include "runner/base/text.h"

namespace clv::record {

BuildOptions parseBuildOptions(const std::string& options) {
  const std::vector<std::string> words = text::splitOptions(options);
  BuildOptions parsed;
  for (size_t i = 0; i < words.size(); ++i) {
    // It is the rest of this word, or the next one.
    const auto valueOf = [&](std::string_view flag) -> std::optional<std::string> {
      if (!words[i].starts_with(flag)) return std::nullopt;
      return words[i] == flag && i + 1 < words.size() ? words[++i] : words[i].substr(flag.size());
    };
    if (const auto folder = valueOf("-I")) {
      parsed.includeFolders.push_back(*folder);
    } else if (const auto file = valueOf("-include")) {
      parsed.forcedIncludes.push_back(*file);
    } else if (const auto macro = valueOf("-D")) {
      const size_t equals = macro->find('=');
      parsed.macros.emplace_back(macro->substr(0, equals),
                                 equals == std::string::npos ? "1" : macro->substr(equals + 1));
    } else {
      parsed.others.push_back(words[i]);
    }
  }
  return parsed;
}

}  // namespace clv::record
