// The running result of a reduction or a scan, as a set over every order of its operations.
#pragma once

#include <cstdint>
#include <memory>

#include "reference/numeric/format.h"
#include "reference/numeric/lane.h"

namespace clv::builtins {

enum class ReductionOp : uint8_t { Add, Mul, Min, Max, And, Or, Xor, LogicalAnd, LogicalOr, LogicalXor };

class Reduction {
 public:
  static std::unique_ptr<Reduction> start(ReductionOp op, Scalar type, const FloatMode& mode);
  virtual ~Reduction() = default;

  void add(const Lane& operand);
  // The operator's identity before the first operand.
  Lane result() const;

 private:
  virtual void combine(const Lane& operand) = 0;
  virtual Lane combined() const = 0;

  Lane unbounded_;  // the Void operand, or else the Unknown one, if there was any
};

// An int that is true or false as the one-bit `condition` is. True is any value but zero.
Lane truthValue(const Lane& condition);
// The reverse.
Lane isTrue(const Lane& predicate);

}  // namespace clv::builtins
