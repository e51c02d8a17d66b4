// What a device and its build options do to the operands and the result of any float builtin.
#pragma once

#include <optional>
#include <span>

#include "reference/builtins/math_image.h"
#include "reference/numeric/float_operand.h"
#include "reference/numeric/float_set.h"
#include "reference/numeric/format.h"
#include "reference/numeric/lane.h"

namespace clv::builtins::math {

// Whether the builtin is defined by a formula that adds to an operand, so that a product passed to it
// may be contracted into that sum.
enum class Operand : uint8_t { Rounded, Contractible };

struct Context {
  Context(Format type, const FloatMode& floatMode) : format(type), mode(floatMode), support(mode.of(type)) {
    support.mayFlush |= mode.unsafeMath;
  }

  // Unsafe optimisations leave bounds only to float, and only from OpenCL C 2.0. The others are practical.
  bool boundsHold() const {
    return !mode.unsafeMath || mode.practical || (format == kF32 && mode.languageVersion >= 200);
  }
  // No option or missing feature but flushing widens what is allowed.
  bool isStrict() const {
    return !mode.unsafeMath && !mode.finiteOnly && !mode.noSignedZeros && support.infNan &&
           !support.truncates;
  }
  bool mayFlush(double value) const {
    return support.mayFlush && value != 0 && std::abs(value) < leastNormal(format);
  }

  // Every value that the builtin may see in place of this lane.
  FloatSet valuesOf(const Lane& lane, Operand operand = Operand::Rounded) const;
  // The result when an operand or result holds an infinity or NaN that the device or an option rules out.
  std::optional<Lane> ruledOut(const FloatSet& values) const {
    return withoutNonFinite(format, mode, values);
  }
  // `withinBound`: the set is the builtin's own bound around one exact result.
  Lane resultOf(FloatSet allowed, bool withinBound) const;

  Format format;
  const FloatMode& mode;
  FormatSupport support;
};

// The result when an operand is Void or Unknown.
std::optional<Lane> inherited(std::span<const Lane* const> operands);

}  // namespace clv::builtins::math
