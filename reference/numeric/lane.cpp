#include "reference/numeric/lane.h"

namespace clv {

std::string_view describe(Cause cause) {
  switch (cause) {
    case Cause::None: break;
    case Cause::Uninitialised: return "an uninitialised value";
    case Cause::MissingReturn: return "a missing return value";
    case Cause::Padding: return "padding";
    case Cause::OutOfRangeConversion: return "an out-of-range conversion";
    case Cause::OutsideDomain: return "an argument outside the defined domain";
    case Cause::UndefinedConstant: return "an undefined constant expression";
    case Cause::PossiblyUndefined: return "a value that is undefined for some allowed operands";
    case Cause::NoAccuracyBound: return "a result with no accuracy bound";
    case Cause::ImplementationDefined: return "an implementation-defined value";
    case Cause::Reassociation: return "arithmetic that unsafe math may regroup";
    case Cause::NanBits: return "the bits of a computed NaN";
    case Cause::Address: return "an address";
    case Cause::AtomicOrder: return "the order of atomic operations";
    case Cause::WideSet: return "bounds grown too wide";
    case Cause::Waived: return "a rule that does not bind";
  }
  return "an unknown value";
}

}  // namespace clv
