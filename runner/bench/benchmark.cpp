#include "runner/bench/benchmark.h"

#include "runner/launch/directives.h"

namespace clv::bench {

dataset::WorkUnit generatedUnit(const std::string& id, const std::string& name, const std::string& source) {
  const launch::Directives directives = launch::parseDirectives(source, id);
  return {.id = id,
          .file = "generated.cl",
          .path = "generated.cl",
          .source = source,
          .options = directives.options,
          .features = directives.features,
          .pins = {{name, directives.pinsFor(name)}},
          .members = {{id, name, source}}};
}

}  // namespace clv::bench
