#include "reference/search/spec_check.h"

#include "reference/search/contents.h"
#include "reference/search/first_guesses.h"
#include "reference/search/sequence.h"
#include "reference/search/shortage.h"

namespace clv::search {

void checkSpecs(const SearchRequest& request) {
  if (!request.specs.empty() && request.specs.front().isSequence()) {
    for (const LaunchSpec& sequence : request.specs) stageSequence(request, sequence);
    return;
  }
  const machine::PreparedKernel kernel(request.program, request.kernel);
  const KernelUse use(kernel);
  for (const LaunchSpec& spec : request.specs) {
    const SearchSpace space(request, kernel, use, spec);
    if (findShortage(space, spec)) continue;
    // Values are read only once their argument's type is known, and an image's depends on its format.
    const Setup setup = space.resolve(firstGuesses(space).front());
    for (size_t i = 0; i < setup.arguments.size(); ++i) {
      if (!space.fixed(i).content) continue;
      const Contents contents(*space.fixed(i).content, layoutOf(space.parameters[i], setup.arguments[i]),
                              request.seed, i, request.data);
    }
  }
}

}  // namespace clv::search
