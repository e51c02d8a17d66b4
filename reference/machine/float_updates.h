// The updates of cl_ext_float_atomics at one place in memory.
//
// Float addition does not associate, so where unordered additions meet, the place holds what any order of
// them may give. That takes every term since the place last got a value in some other way.
#pragma once

#include <memory>

#include "reference/builtins/reduction.h"
#include "reference/numeric/float_set.h"
#include "reference/program/instruction.h"

namespace clv::machine {

class FloatUpdates {
 public:
  // `op` is Add, Sub, Min or Max. `isCrowded`: two of the updates here are unordered.
  Lane apply(ir::AtomicOp op, Scalar type, const FloatMode& mode, const Lane& old, const Lane& operand,
             bool isCrowded);

 private:
  std::unique_ptr<builtins::Reduction> sum_;
  Scalar type_ = Scalar::F32;
  FloatSet left_;  // by the last addition
};

}  // namespace clv::machine
