// What we must know of Google Benchmark's flags, which it reads from words and from the environment.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace clv::bench {

class HarnessFlags {
 public:
  explicit HarnessFlags(std::vector<std::string> words) : words_(std::move(words)) {}

  // With our own defaults first.
  std::vector<std::string> words() const;
  bool onlyLists() const { return isOn("benchmark_list_tests"); }
  bool interleaves() const { return isOn("benchmark_enable_random_interleaving"); }
  // A filter that only takes names away does not.
  bool choosesByName() const;
  bool printsForPeople() const { return valueOf("benchmark_format").value_or("console") == "console"; }
  // The library would exit as we do for a driver's fault. Throws std::runtime_error.
  void requireWritableOutput() const;

 private:
  std::optional<std::string> valueOf(const std::string& flag) const;
  bool isOn(const std::string& flag) const;

  std::vector<std::string> words_;
};

}  // namespace clv::bench
