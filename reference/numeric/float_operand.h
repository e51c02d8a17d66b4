// What an operation may see in a float operand, and what it may leave as a result, under a mode.
#pragma once

#include <optional>

#include "reference/numeric/float_set.h"
#include "reference/numeric/format.h"
#include "reference/numeric/lane.h"
#include "reference/numeric/small_list.h"

namespace clv {

// The format whose values an intermediate of `format` may take: half arithmetic may be done in float.
constexpr Format carrierOf(Format format) { return format.bits == 16 ? kF32 : format; }

// The values of the carrier format that the driver may hold for a lane.
FloatSet carriedBy(Format format, const Lane& lane);
// The half lane that is one of `halves` in memory, and may be one of `floats` until it gets there.
Lane wideHalf(const FloatSet& halves, const FloatSet& floats);

// carriedBy or regroupedSet, and the zeros that flushing or -cl-no-signed-zeros may put in the place of its
// members.
FloatSet operandOf(Format format, const FloatMode& mode, const Lane& lane);
// Adds the zeros that the mode lets stand for a zero result.
void freeZeroSigns(const FloatMode& mode, FloatSet& result);
// What replaces a result if `values`, going in or coming out, has infinities or NaNs that the mode lacks.
std::optional<Lane> withoutNonFinite(Format format, const FloatMode& mode, const FloatSet& values);

// Finite non-zero numbers of one sign, or one zero, or one infinity.
struct Piece {
  double lo, hi;
};
using Pieces = SmallList<Piece, 6>;
// The members other than NaN, in ascending order.
Pieces piecesOf(Format format, const FloatSet& set);

// Adds the values of one sign whose magnitudes go from `least` to `greatest`; either may be zero.
void addMagnitudes(Format format, bool negative, double least, double greatest, FloatSet& set);
// Adds what a range of numbers of one sign may become in `format`: rounded, by default as the device
// does, or flushed. Doubles must be rounded already; others must be exact or rounded to odd.
void addRounded(Format format, const FormatSupport& support, std::optional<Rounding> rounding, Piece numbers,
                FloatSet& set);

}  // namespace clv
