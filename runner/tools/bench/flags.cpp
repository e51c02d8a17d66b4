#include "runner/tools/bench/flags.h"

#include <algorithm>
#include <cstdlib>

#include "runner/base/text.h"
#include "runner/tools/bench/operations.h"

namespace clv::bench {

std::optional<std::string> HarnessFlags::valueOf(const std::string& flag) const {
  std::optional<std::string> last;
  for (const std::string& word : words_) {
    if (word == "--" + flag) last = "";
    if (word.starts_with("--" + flag + "=")) last = word.substr(flag.size() + 3);
  }
  if (last) return last;
  std::string variable = flag;
  std::transform(variable.begin(), variable.end(), variable.begin(),
                 [](unsigned char c) { return std::toupper(c); });
  const char* value = std::getenv(variable.c_str());
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

bool HarnessFlags::isOn(const std::string& flag) const {
  const std::optional<std::string> value = valueOf(flag);
  return value && !isOneOf(text::lowerCase(*value), "0 f n false no off");
}

std::vector<std::string> HarnessFlags::words(const std::string& output) const {
  std::vector<std::string> all = words_;
  all.push_back("--benchmark_out=" + output);
  // The library's half a second is for host code. Here the warm-up is over, and a launch is long.
  all.push_back("--benchmark_min_time=" + valueOf("benchmark_min_time").value_or("0.08"));
  return all;
}

bool HarnessFlags::choosesByName() const {
  const std::string filter = valueOf("benchmark_filter").value_or("");
  return !filter.empty() && !filter.starts_with('-');
}

}  // namespace clv::bench
