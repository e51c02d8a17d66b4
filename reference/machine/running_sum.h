// A float to which work-items add by exchanging it, followed in one of their orders.
//
// The loop that does so must compare the float's bits, so atomics see one typical value. Memory holds what
// every order may give: two orders of n additions differ by at most n * epsilon times the sum of the terms'
// magnitudes.
#pragma once

#include "reference/numeric/format.h"
#include "reference/numeric/lane.h"

namespace clv::machine {

class RunningSum {
 public:
  explicit RunningSum(Format format) : format_(format) {}

  // What an atomic sees where memory holds this.
  Lane typicalOf(const Lane& held);
  // What memory is to hold after an exchange has stored this.
  Lane replaceBy(const Lane& value, bool isContended);

 private:
  // False if it is no finite float.
  bool take(const Lane& value);

  Format format_;
  Lane held_, typical_;
  double magnitude_ = 0;  // of the terms
  double doubt_ = 0;      // the widths of their own sets
  unsigned additions_ = 0;
  bool rounds_ = false;
};

}  // namespace clv::machine
