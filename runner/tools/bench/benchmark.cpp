#include "runner/tools/bench/benchmark.h"

#include "reference/plan/directives.h"

namespace clv::bench {

source::WorkUnit generatedUnit(const std::string& id, const std::string& name, const std::string& source) {
  const Directives directives = parseDirectives(source, id);
  return {.id = id,
          .file = "generated.cl",
          .path = "generated.cl",
          .source = source,
          .options = directives.options,
          .features = directives.features,
          .specs = {{name, directives.specsFor(name)}},
          .members = {{id, name, source}}};
}

}  // namespace clv::bench
