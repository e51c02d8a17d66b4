// "Explicit Conversions": convert_T[n][_sat][_rounding].
#include <algorithm>
#include <cmath>

#include "reference/builtins/lanewise.h"
#include "reference/builtins/sections.h"
#include "reference/numeric/float_ops.h"
#include "reference/numeric/int_set.h"

namespace clv::builtins {
namespace {

struct Spelling {
  const char* suffix;
  std::optional<Rounding> rounding;
};
constexpr std::array<Spelling, 5> kRoundings{{{"", std::nullopt},
                                              {"_rte", Rounding::NearestEven},
                                              {"_rtz", Rounding::TowardZero},
                                              {"_rtp", Rounding::Up},
                                              {"_rtn", Rounding::Down}}};

// The magnitudes at which a conversion to `to` changes its mind: limits, ties, and exact values.
std::vector<double> turningPoints(Scalar to) {
  if (!isFloat(to)) {
    const double limit = powerOfTwo(static_cast<int>(bitsOf(to)));
    std::vector<double> points{0.5, 1, 1.5, 2.5, 0x1p23 - 0.5, 0x1p23 + 1, 0x1p52 - 0.5, 0x1p52 + 1};
    for (const double end : {limit / 2, limit})
      points.insert(points.end(), {end - 1, end - 0.5, end, end + 0.5, end + 1});
    for (int exponent = 2; exponent < static_cast<int>(bitsOf(to)); exponent += 2)
      points.push_back(powerOfTwo(exponent) + 1.5);
    return points;
  }
  const Format format = formatOf(to);
  const double least = leastSubnormal(format);
  const double greatest = greatestFinite(format);
  std::vector<double> points{least / 2,
                             least,
                             least * 1.5,
                             least * 2.5,
                             leastNormal(format) - least / 2,
                             leastNormal(format),
                             greatest,
                             greatest + ulpAt(format, greatest) / 2};
  for (const int exponent : {0, format.precision, format.precision + 1, 15, 30, 31, 62, 63}) {
    const double power = powerOfTwo(exponent);
    const double unit = powerOfTwo(exponent - format.precision + 1);
    points.insert(points.end(), {power + unit / 2, power + 3 * unit / 2, 2 * power - unit / 2});
  }
  return points;
}

// The same for an integer source, whose ties a double cannot hold.
std::vector<Int128> wholeTurningPoints(Scalar to) {
  if (!isFloat(to)) return {limitsOf(to).lo, limitsOf(to).hi, Int128{1} << bitsOf(to)};
  const int precision = formatOf(to).precision;
  std::vector<Int128> points{65504, 65520};
  for (const int exponent : {precision, precision + 1, 15, 30, 31, 54, 62, 63}) {
    if (exponent < precision) continue;
    const Int128 power = Int128{1} << exponent;
    const Int128 half = power >> precision;
    points.insert(points.end(), {power + half, power + 3 * half, 2 * power - half});
  }
  return points;
}

// Each turning point with its two neighbours, in both signs.
std::vector<InputRow> conversionInputs(const Signature& signature) {
  const Scalar from = signature.parameters[0].scalar;
  std::vector<uint64_t> patterns;
  if (isFloat(from)) {
    const Format format = formatOf(from);
    for (const double point : turningPoints(signature.result.scalar)) {
      const uint64_t bits = encode(format, point);
      if (bits == 0 || point > greatestFinite(format)) continue;
      for (const uint64_t near : {bits - 1, bits, bits + 1})
        patterns.insert(patterns.end(), {near, near | signBitOf(format.bits)});
    }
  } else {
    for (const Int128 point : wholeTurningPoints(signature.result.scalar)) {
      for (const Int128 near : {point - 1, point, point + 1, 1 - point, -point, -1 - point}) {
        if (near >= limitsOf(from).lo && near <= limitsOf(from).hi)
          patterns.push_back(static_cast<uint64_t>(near) & maskOf(bitsOf(from)));
      }
    }
  }
  std::sort(patterns.begin(), patterns.end());
  patterns.erase(std::unique(patterns.begin(), patterns.end()), patterns.end());
  std::vector<InputRow> rows;
  rows.reserve(patterns.size());
  for (const uint64_t bits : patterns) rows.push_back({bits});
  return rows;
}

Builtin conversionTo(ValueType to, bool saturate, const Spelling& spelling) {
  Builtin builtin{.name = "convert_" + nameOf(to) + (saturate ? "_sat" : "") + spelling.suffix,
                  .section = Section::Conversion};
  builtin.signatures = [to] {
    std::vector<Signature> all;
    all.reserve(gentype::kScalars.size());
    for (const Scalar from : gentype::kScalars) all.push_back({to, {{from, to.lanes}}});
    return all;
  };
  builtin.evaluate = eachLane([to, saturate, rounding = spelling.rounding](const LaneCall& call) {
    return convert({call.type(), to.scalar, rounding, saturate}, call.mode, call[0]);
  });
  if (isFloat(to.scalar)) builtin.accuracy = [](Scalar) { return "correctly rounded"; };
  builtin.hardInputs = conversionInputs;
  return builtin;
}

}  // namespace

std::vector<Builtin> conversionBuiltins() {
  std::vector<Builtin> builtins;
  for (const Scalar to : gentype::kScalars) {
    for (const uint8_t width : gentype::kWidths) {
      for (const Spelling& spelling : kRoundings) {
        builtins.push_back(conversionTo({to, width}, false, spelling));
        if (!isFloat(to)) builtins.push_back(conversionTo({to, width}, true, spelling));
      }
    }
  }
  return builtins;
}

}  // namespace clv::builtins
