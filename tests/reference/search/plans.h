// Plans for kernels that are given as text, with their directives.
#pragma once

#include <gmock/gmock.h>

#include "reference/frontend/compile.h"
#include "reference/plan/directives.h"
#include "reference/search/search.h"

namespace clv::search {

using Outlook = Plan::Outlook;
using testing::HasSubstr;

inline Plan planOf(const std::string& source, uint64_t seed = 0, const KernelLimits& limits = {},
                   std::optional<TrialPlace> asked = {}, uint64_t fixedSteps = kFixedSteps) {
  const Profile profile = everyFeatureProfile();
  const Directives directives = parseDirectives(source, "test.cl");
  const frontend::Compilation compilation =
      frontend::compile({"test.cl", source, directives.options, profile});
  if (compilation.program.kernels.empty()) throw std::runtime_error(compilation.facts.diagnostics);
  return findPlan({.program = compilation.program,
                   .kernel = compilation.program.kernels.front(),
                   .profile = profile,
                   .limits = limits,
                   .seed = seed,
                   .specs = directives.specsFor("k"),
                   .path = "test.cl",
                   .source = source,
                   .fixedSteps = fixedSteps,
                   .variesSpecs = !asked,
                   .asksOriginOf = asked,
                   .maySample = true});
}

// The body starts on line 2, and `x` is the global id.
inline std::string kernel(const std::string& parameters, const std::string& body) {
  return "kernel void k(" + parameters + ") { int x = get_global_id(0);\n" + body + "\n}\n";
}

}  // namespace clv::search
