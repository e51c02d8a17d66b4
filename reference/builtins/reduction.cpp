#include "reference/builtins/reduction.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>

#include "reference/builtins/passed_floats.h"
#include "reference/numeric/float_set.h"
#include "reference/numeric/int_ops.h"
#include "reference/numeric/lane_ops.h"

namespace clv::builtins {
namespace {

class LogicalReduction : public Reduction {
 public:
  explicit LogicalReduction(IntOp op) : op_(op), total_(Lane::exact(op == IntOp::And ? 1 : 0)) {}

 private:
  void combine(const Lane& operand) override { total_ = intBinary(op_, 1, total_, isTrue(operand)); }
  Lane combined() const override { return truthValue(total_); }

  IntOp op_;
  Lane total_;
};

class IntegerReduction : public Reduction {
 public:
  IntegerReduction(IntOp op, Scalar type)
      : op_(op),
        type_(type),
        total_(Lane::exact(op == IntOp::And ? maskOf(bitsOf(type)) : op == IntOp::Mul)) {}

 private:
  void combine(const Lane& operand) override {
    const unsigned bits = bitsOf(type_);
    // Nothing says that a signed total wraps.
    const bool overflows = (op_ == IntOp::Add || op_ == IntOp::Mul) && isSignedInt(type_) &&
                           !total_.isVoid() &&
                           overflowsSigned(op_, bits, total_, operand) != Certainty::Never;
    total_ = overflows ? Lane::voided(Cause::OutsideDomain) : intBinary(op_, bits, total_, operand);
  }
  Lane combined() const override { return total_; }

  IntOp op_;
  Scalar type_;
  Lane total_;
};

class IntegerExtreme : public Reduction {
 public:
  IntegerExtreme(bool least, Scalar type)
      : least_(least), bits_(bitsOf(type)), bias_(isSignedInt(type) ? uint64_t{1} << (bits_ - 1) : 0) {
    total_.lo = total_.hi = least ? maskOf(bits_) : 0;
  }

 private:
  void combine(const Lane& operand) override {
    const auto next = unsignedBounds(bits_, intBinary(IntOp::Add, bits_, operand, Lane::exact(bias_)));
    total_.lo = least_ ? std::min(total_.lo, next.lo) : std::max(total_.lo, next.lo);
    total_.hi = least_ ? std::min(total_.hi, next.hi) : std::max(total_.hi, next.hi);
  }
  Lane combined() const override { return intRange(bits_, total_.lo ^ bias_, total_.hi ^ bias_); }

  bool least_;
  unsigned bits_;
  uint64_t bias_;  // makes the signed order the unsigned one
  Bounds<uint64_t> total_{};
};

class FloatReduction : public Reduction {
 public:
  FloatReduction(Scalar type, const FloatMode& mode) : format_(formatOf(type)), support_(mode.of(format_)) {}

 protected:
  virtual void include(Bounds<double> operand) = 0;
  // Nothing, if the order of the operations may decide everything.
  virtual std::optional<Bounds<double>> total() const = 0;

  // A bound on the relative error of any order, with that of our own evaluation in double.
  double relativeError() const {
    const double step = std::ldexp(support_.truncates ? 2 : 1, -format_.precision) + 0x1p-51;
    return std::expm1(std::max(count_ - 1, 1.0) * step);
  }
  double largest() const { return std::ldexp(2 - std::ldexp(2.0, -format_.precision), format_.emax); }
  double leastNormal() const { return std::ldexp(1.0, format_.emin); }
  double exactIntegers() const { return std::ldexp(1.0, format_.precision); }

  Format format_;
  FormatSupport support_;
  double count_ = 0;

 private:
  void combine(const Lane& operand) override {
    FloatSet set = floatsOf(format_, operand);
    if (support_.mayFlush) set = orFlushed(format_, set);
    nan_ |= set.nan;
    ++count_;
    if (!nan_) include({set.ends().lo, set.ends().hi});
  }

  Lane combined() const override {
    const auto bounds = nan_ ? std::nullopt : total();
    if (!bounds) return Lane::unknown(Cause::Reassociation);
    return laneOf(format_, FloatSet::between(format_, roundTo(format_, bounds->lo, Rounding::Down),
                                             roundTo(format_, bounds->hi, Rounding::Up)));
  }

  bool nan_ = false;
};

class FloatSum : public FloatReduction {
 public:
  using FloatReduction::FloatReduction;

 private:
  void include(Bounds<double> operand) override {
    sum_ = {sum_.lo + operand.lo, sum_.hi + operand.hi};
    magnitudes_ += std::max(std::abs(operand.lo), std::abs(operand.hi));
    if (operand.lo != operand.hi || std::isinf(operand.lo)) {
      quantum_ = 0;
    } else if (operand.lo != 0) {
      quantum_ = std::min(quantum_, lowestBitOf(operand.lo));
    }
  }

  std::optional<Bounds<double>> total() const override {
    if (count_ <= 1) return sum_;
    double error = magnitudes_ * relativeError();
    if (magnitudes_ + error > largest()) return std::nullopt;
    // Every partial sum is then a small multiple of the quantum, so none is rounded or flushed.
    if (quantum_ >= leastNormal() && magnitudes_ < quantum_ * exactIntegers()) return sum_;
    if (support_.mayFlush) error += count_ * leastNormal() * (1 + relativeError());
    return Bounds<double>{sum_.lo - error, sum_.hi + error};
  }

  Bounds<double> sum_{0, 0};
  double magnitudes_ = 0;
  double quantum_ = kInfinity;  // divides every operand
};

class FloatProduct : public FloatReduction {
 public:
  using FloatReduction::FloatReduction;

 private:
  void include(Bounds<double> operand) override {
    const auto [lo, hi] = std::minmax({product_.lo * operand.lo, product_.lo * operand.hi,
                                       product_.hi * operand.lo, product_.hi * operand.hi});
    product_ = {lo, hi};
    if (operand.lo == 0 && operand.hi == 0) return;
    const double big = std::max(std::abs(operand.lo), std::abs(operand.hi));
    const double small =
        operand.lo < 0 && operand.hi > 0 ? 0 : std::min(std::abs(operand.lo), std::abs(operand.hi));
    greatestPartial_ *= std::max(big, 1.0);
    leastPartial_ *= std::min(small, 1.0);
    oddParts_ *= operand.lo == operand.hi && std::isfinite(big) ? big / lowestBitOf(big) : kInfinity;
  }

  std::optional<Bounds<double>> total() const override {
    if (count_ <= 1) return product_;
    const double error = relativeError();
    if (greatestPartial_ * (1 + error) > largest() || leastPartial_ * (1 - error) < leastNormal()) {
      return std::nullopt;
    }
    if (oddParts_ < exactIntegers()) return product_;
    return Bounds<double>{product_.lo - std::abs(product_.lo) * error,
                          product_.hi + std::abs(product_.hi) * error};
  }

  Bounds<double> product_{1, 1};
  double greatestPartial_ = 1, leastPartial_ = 1;
  double oddParts_ = 1;  // while their product fits the significand, no partial product is rounded
};

class FloatExtreme : public FloatReduction {
 public:
  FloatExtreme(bool least, Scalar type, const FloatMode& mode) : FloatReduction(type, mode), least_(least) {
    extreme_.lo = extreme_.hi = least ? kInfinity : -kInfinity;
  }

 private:
  void include(Bounds<double> operand) override {
    extreme_.lo = least_ ? std::min(extreme_.lo, operand.lo) : std::max(extreme_.lo, operand.lo);
    extreme_.hi = least_ ? std::min(extreme_.hi, operand.hi) : std::max(extreme_.hi, operand.hi);
  }
  std::optional<Bounds<double>> total() const override { return extreme_; }

  bool least_;
  Bounds<double> extreme_{};
};

}  // namespace

std::unique_ptr<Reduction> Reduction::start(ReductionOp op, Scalar type, const FloatMode& mode) {
  switch (op) {
    case ReductionOp::Add:
      if (isFloat(type)) return std::make_unique<FloatSum>(type, mode);
      return std::make_unique<IntegerReduction>(IntOp::Add, type);
    case ReductionOp::Mul:
      if (isFloat(type)) return std::make_unique<FloatProduct>(type, mode);
      return std::make_unique<IntegerReduction>(IntOp::Mul, type);
    case ReductionOp::Min:
    case ReductionOp::Max:
      if (isFloat(type)) return std::make_unique<FloatExtreme>(op == ReductionOp::Min, type, mode);
      return std::make_unique<IntegerExtreme>(op == ReductionOp::Min, type);
    case ReductionOp::And: return std::make_unique<IntegerReduction>(IntOp::And, type);
    case ReductionOp::Or: return std::make_unique<IntegerReduction>(IntOp::Or, type);
    case ReductionOp::Xor: return std::make_unique<IntegerReduction>(IntOp::Xor, type);
    case ReductionOp::LogicalAnd: return std::make_unique<LogicalReduction>(IntOp::And);
    case ReductionOp::LogicalOr: return std::make_unique<LogicalReduction>(IntOp::Or);
    case ReductionOp::LogicalXor: break;
  }
  return std::make_unique<LogicalReduction>(IntOp::Xor);
}

void Reduction::add(const Lane& operand) {
  if (unbounded_.isVoid()) return;
  if (operand.isVoid() || operand.kind == Kind::Unknown) {
    unbounded_ = operand;
  } else {
    combine(operand);
  }
}

Lane Reduction::result() const {
  if (unbounded_.isVoid()) return unbounded_;
  const Lane total = combined();
  return unbounded_.isExact() || total.isVoid() ? total : unbounded_;
}

Lane truthValue(const Lane& condition) {
  return choose(Scalar::I32, condition, intRange(32, 1, maskOf(32)), Lane::exact(0));
}

Lane isTrue(const Lane& predicate) { return intCompare(IntPredicate::Ne, 32, predicate, Lane::exact(0)); }

}  // namespace clv::builtins
