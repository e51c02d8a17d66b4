// Shows what the templates generate.
#include <fmt/format.h>
#include <fnmatch.h>

#include <cstdio>
#include <exception>

#include "runner/source/templates/tool/coverage.h"

namespace {

constexpr const char* kUsage =
    R"(usage: clverdict-corpus list TEMPLATE...         each case's id and the features that it needs
       clverdict-corpus source GLOB TEMPLATE...  the source of the cases whose id matches
       clverdict-corpus coverage TEMPLATE...     the text of docs/builtins.md
)";

int execute(std::span<char*> arguments) {
  using namespace clv::templates;
  const std::string command = arguments.empty() ? "" : arguments[0];
  const size_t firstTemplate = command == "source" ? 2 : 1;
  if ((command != "list" && command != "source" && command != "coverage") ||
      arguments.size() <= firstTemplate) {
    std::fputs(kUsage, stderr);
    return 2;
  }
  const Wanted wanted = [&](const std::string& id) {
    return command == "source" && fnmatch(arguments[1], id.c_str(), 0) == 0;
  };
  std::vector<Instance> cases;
  for (const char* path : arguments.subspan(firstTemplate)) {
    for (Instance& one : expand(path, wanted)) cases.push_back(std::move(one));
  }

  if (command == "coverage") {
    fmt::print("{}", coverageTable(cases));
    const std::vector<std::string> untested = untestedBuiltins(cases);
    if (!untested.empty())
      fmt::print(stderr, "clverdict-corpus: no case tests {}\n", fmt::join(untested, ", "));
    return untested.empty() ? 0 : 1;
  }
  for (const Instance& one : cases) {
    if (command == "list") fmt::print("{} {}\n", one.id, fmt::join(one.features, " "));
    if (!one.source.empty()) fmt::print("// {}\n{}\n", one.id, one.source);
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return execute({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "clverdict-corpus: %s\n", error.what());
    return 2;
  }
}
