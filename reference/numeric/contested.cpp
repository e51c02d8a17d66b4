#include "reference/numeric/contested.h"

namespace clv {

std::string_view describe(Contested rule) {
  switch (rule) {
    case Contested::SaturatedNan:
      return "before OpenCL C 3.1, a saturated conversion of NaN only should give 0";
    case Contested::NanInNormalisedImage:
      return "before OpenCL C 3.1, a NaN that is written to a normalised image only should become 0";
    case Contested::FastNormalizeOfNan: return "the edge cases of normalize need not hold for fast_normalize";
    case Contested::NextAfterEqualZero: return "OpenCL C does not say which of two zeros nextafter returns";
    case Contested::SubnormalForZero:
      return "unsafe math may take a subnormal for zero, and return it as it is";
    case Contested::RoundedIntoRange:
      return "a number that only rounds into a type's range may count as out of range";
    case Contested::FloatCompareExchange:
      return "a compare-exchange may compare floats by value or by their bits";
    case Contested::TolerableRace:
      return "the kernel has a data race, though of a kind that drivers usually bear";
    case Contested::UsualOrder: return "no order of its atomics that was tried gives this result";
    case Contested::PracticalBound:
      return "the specification gives no bound here, but a practical one is exceeded";
    case Contested::RestrictAcrossBarrier: break;
  }
  return "compilers take restrict to exclude other work-items' accesses, even across a barrier";
}

}  // namespace clv
