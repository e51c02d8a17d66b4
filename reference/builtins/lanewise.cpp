#include "reference/builtins/lanewise.h"

namespace clv::builtins::gentype {

std::function<std::vector<Signature>()> over(std::span<const Scalar> scalars, Overloads overloads) {
  return [scalars, overloads = std::move(overloads)] {
    std::vector<Signature> all;
    for (const Scalar scalar : scalars) {
      for (const uint8_t width : kWidths) {
        for (Signature& signature : overloads({scalar, width})) all.push_back(std::move(signature));
      }
    }
    return all;
  };
}

}  // namespace clv::builtins::gentype
