// What we must know of Google Benchmark's flags, which it reads from words and from the environment.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace clv::bench {

class HarnessFlags {
 public:
  explicit HarnessFlags(std::vector<std::string> words) : words_(std::move(words)) {}

  // With our own defaults first, and `output` in place of outputPath().
  std::vector<std::string> words(const std::string& output) const;
  bool onlyLists() const { return isOn("benchmark_list_tests"); }
  bool interleaves() const { return isOn("benchmark_enable_random_interleaving"); }
  // A filter that only takes names away does not.
  bool choosesByName() const;
  std::string outputPath() const { return valueOf("benchmark_out").value_or(""); }
  // Empty unless the user asks for one of the library's.
  std::string displayFormat() const { return valueOf("benchmark_format").value_or(""); }
  std::string outputFormat() const { return valueOf("benchmark_out_format").value_or("json"); }

 private:
  std::optional<std::string> valueOf(const std::string& flag) const;
  bool isOn(const std::string& flag) const;

  std::vector<std::string> words_;
};

}  // namespace clv::bench
