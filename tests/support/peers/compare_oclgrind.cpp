// Sets our findings beside Oclgrind's, on the same launches: the search's first guess, which is often
// undefined, and its best launch. Prints a line for each: file, kernel, launch, our finding, Oclgrind's.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>

#include "reference/frontend/compile.h"
#include "reference/search/explorer.h"
#include "reference/search/first_guesses.h"
#include "reference/search/planned_trial.h"
#include "runner/device/devices.h"
#include "runner/device/worker_driver.h"
#include "runner/model/wording.h"

namespace clv::search {
namespace {

constexpr double kSeconds = 20;
constexpr uint64_t kSteps = 1'000'000;

// The machine stops at its first finding, so it cannot say how long the buffers of such a launch should be.
LaunchSpec fixedLengths(const ir::Kernel& kernel) {
  LaunchSpec spec;
  for (size_t i = 0; i < kernel.parameters.size(); ++i) {
    const ir::Parameter& parameter = kernel.parameters[i];
    if (parameter.kind != ir::ParameterKind::Buffer) continue;
    const uint64_t bytes = parameter.space == ir::Space::Global ? 128 << 10 : 4 << 10;
    spec.arguments[std::to_string(i)].count =
        std::max<uint64_t>(1, bytes / std::max<uint64_t>(1, parameter.layout.size));
  }
  return spec;
}

std::string firstComplaint(const device::Answer& answer) {
  const size_t start = answer.standardError.find_first_not_of('\n');
  if (start == std::string::npos)
    return answer.done() ? "none" : "not run: " + reasonOf({.why = answer.trouble});
  return answer.standardError.substr(start, answer.standardError.find('\n', start) - start);
}

class Comparison {
 public:
  explicit Comparison(const Device& oclgrind)
      : profile_(oclgrind.description.profile),
        driver_(oclgrind.library, oclgrind.description.index, device::Threads::Few, std::nullopt) {
    profile_.asTypeKeepsBytes = true;
  }

  void compareFile(const std::string& path) {
    std::stringstream source;
    source << std::ifstream(path).rdbuf();
    request_ = {path, source.str(), {}, profile_};
    const frontend::Compilation compilation = frontend::compile(request_);
    options_ = compilation.facts.driverOptions;
    options_.emplace_back("-cl-opt-disable");
    driver_.replaceWorker();
    for (const ir::Kernel& kernel : compilation.program.kernels) {
      const SearchRequest request{compilation.program, kernel, profile_};
      const machine::PreparedKernel prepared(compilation.program, kernel);
      const KernelUse use(prepared);
      const SearchSpace fixed(request, prepared, use, fixedLengths(kernel)), open(request, prepared, use, {});
      const Guess first = firstGuesses(fixed).front();
      compare(fixed, makeAttempt(fixed, first, fixed.resolve(first), kSteps), "first");
      for (const AttemptRef& best : Explorer(open).findBestLaunch().chosen) compare(open, *best, "best");
    }
  }

 private:
  void compare(const SearchSpace& space, const Attempt& attempt, const char* launch) {
    const std::optional<machine::Finding>& finding = attempt.execution.finding;
    if (!attempt.shortage.empty() || (finding && !machine::isUndefined(finding->problem))) return;
    device::Answer answer;
    if (!driver_.hasProgram()) answer = driver_.build(request_.source, options_, kSeconds);
    if (answer.done()) answer = driver_.ask(trialOf(space, attempt), kSeconds);
    std::cout << request_.path << '\t' << space.request.kernel.name << '\t' << launch << '\t'
              << (finding ? std::string(nameOf(finding->problem)) + ": " + finding->message : "none") << '\t'
              << firstComplaint(answer) << std::endl;
  }

  Profile profile_;
  device::WorkerDriver driver_;
  frontend::CompileRequest request_;
  std::vector<std::string> options_;
};

}  // namespace
}  // namespace clv::search

int main(int count, char** words) {
  for (const char* name :
       {"OCLGRIND_DATA_RACES", "OCLGRIND_UNIFORM_WRITES", "OCLGRIND_UNINITIALIZED", "OCLGRIND_NUM_THREADS"})
    setenv(name, "1", 1);
  setenv("OCLGRIND_MAX_ERRORS", "2", 1);
  try {
    clv::search::Comparison comparison(clv::device::findDevices({.text = "oclgrind"}).front());
    for (int i = 1; i < count; ++i) comparison.compareFile(words[i]);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
  return 0;
}
