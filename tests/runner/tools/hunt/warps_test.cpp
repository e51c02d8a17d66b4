// The generator's kernels try far more control flow than anyone would write out.
#include <gtest/gtest.h>

#include "reference/frontend/compile.h"
#include "reference/plan/directives.h"
#include "reference/search/attempt.h"
#include "reference/search/first_guesses.h"
#include "runner/source/random/grammar.h"
#include "tests/reference/machine/both_paths.h"

namespace clv::search {
namespace {

TEST(Warps, AgreeWithTheInterpreterOnRandomKernels) {
  const Profile profile = everyFeatureProfile();
  uint64_t steps = 0, stepsInWarps = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const std::string source = random::writeKernel(seed);
    const Directives directives = parseDirectives(source, "k.cl");
    const ir::Program program = frontend::compile({"k.cl", source, directives.options, profile}).program;
    const SearchRequest request{program, program.kernels.at(0), profile};
    const machine::PreparedKernel kernel(program, request.kernel);
    const KernelUse use(kernel);
    for (const LaunchSpec& spec : directives.specsFor("k")) {
      const SearchSpace space(request, kernel, use, spec);
      Attempt attempt{.setup = space.resolve(firstGuesses(space).front())};
      machine::BothPaths paths(kernel, invocationOf(space, attempt, 2'000'000));
      EXPECT_EQ(paths.difference(), "") << "seed " << seed;
      steps += paths.inWarps.steps;
      stepsInWarps += paths.inWarps.stepsInWarps;
    }
  }
  EXPECT_GT(stepsInWarps, steps / 3);
}

}  // namespace
}  // namespace clv::search
