#include "runner/tools/bench/benchmark.h"

#include "runner/source/templates/generated.h"

namespace clv::bench {

Case generatedCase(const std::string& id, const std::string& name, const std::string& source) {
  return source::generatedCase(id, name, source, "generated.cl");
}

}  // namespace clv::bench
