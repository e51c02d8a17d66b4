// At exact arguments, each set is the specification's bound around MPFR's result: no less and no more.
#include <algorithm>
#include <cmath>
#include <random>

#include "reference/numeric/lane_ops.h"
#include "tests/reference/builtins/math_support.h"

namespace clv::builtins::math_test {
namespace {

using Unary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
using Binary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
using Ternary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

struct Truth {
  const char* name;
  std::array<double, 3> ulps;  // half, float, double
  Unary unary = nullptr;
  Binary binary = nullptr;
  Ternary ternary = nullptr;
  size_t result = 0;
};

void PrintTo(const Truth& truth, std::ostream* out) { *out << truth.name; }

template <int (*Function)(mpfr_ptr, mpfr_srcptr, long, mpfr_rnd_t)>
int withInt(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr n, mpfr_rnd_t rounding) {
  return Function(result, x, mpfr_get_si(n, MPFR_RNDN), rounding);
}

int rsqrt(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  return mpfr_zero_p(x) ? mpfr_ui_div(result, 1, x, rounding) : mpfr_rec_sqrt(result, x, rounding);
}

// MPFR 4.2.0 makes powr(1, NaN) 1.
int powr(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding) {
  return mpfr_nan_p(y) ? mpfr_set(result, y, rounding) : mpfr_powr(result, x, y, rounding);
}

template <bool ToDegrees>
int convertAngle(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  Real degree(0, 300);
  mpfr_const_pi(degree.number, MPFR_RNDN);
  mpfr_div_ui(degree.number, degree.number, 180, MPFR_RNDN);
  return (ToDegrees ? mpfr_div : mpfr_mul)(result, x, degree.number, rounding);
}

int fractionOf(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  Real whole;
  mpfr_modf(whole.number, result, x, rounding);
  return 0;
}

int logb(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t /*rounding*/) {
  mpfr_abs(result, x, MPFR_RNDN);
  mpfr_log2(result, result, MPFR_RNDD);
  mpfr_floor(result, result);
  return 0;
}

int significandOf(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  mpfr_exp_t exponent = 0;
  return mpfr_frexp(&exponent, result, x, rounding);
}

const std::vector<Truth> kTruths{{"acos", {2, 4, 4}, mpfr_acos},
                                 {"acosh", {2, 4, 4}, mpfr_acosh},
                                 {"acospi", {2, 5, 5}, mpfr_acospi},
                                 {"asin", {2, 4, 4}, mpfr_asin},
                                 {"asinh", {2, 4, 4}, mpfr_asinh},
                                 {"asinpi", {2, 5, 5}, mpfr_asinpi},
                                 {"atan", {2, 5, 5}, mpfr_atan},
                                 {"atan2", {2, 6, 6}, nullptr, mpfr_atan2},
                                 {"atan2pi", {2, 6, 6}, nullptr, mpfr_atan2pi},
                                 {"atanh", {2, 5, 5}, mpfr_atanh},
                                 {"atanpi", {2, 5, 5}, mpfr_atanpi},
                                 {"cbrt", {2, 2, 2}, mpfr_cbrt},
                                 {"ceil", {}, mpfr_rint_ceil},
                                 {"copysign", {}, nullptr, mpfr_copysign},
                                 {"cos", {2, 4, 4}, mpfr_cos},
                                 {"cosh", {2, 4, 4}, mpfr_cosh},
                                 {"cospi", {2, 4, 4}, mpfr_cospi},
                                 {"degrees", {2, 2, 2}, convertAngle<true>},
                                 {"erf", {4, 16, 16}, mpfr_erf},
                                 {"erfc", {4, 16, 16}, mpfr_erfc},
                                 {"exp", {2, 3, 3}, mpfr_exp},
                                 {"exp10", {2, 3, 3}, mpfr_exp10},
                                 {"exp2", {2, 3, 3}, mpfr_exp2},
                                 {"expm1", {2, 3, 3}, mpfr_expm1},
                                 {"fabs", {}, mpfr_abs},
                                 {"fdim", {}, nullptr, mpfr_dim},
                                 {"floor", {}, mpfr_rint_floor},
                                 {"fma", {}, nullptr, nullptr, mpfr_fma},
                                 {"fmax", {}, nullptr, mpfr_max},
                                 {"fmin", {}, nullptr, mpfr_min},
                                 {"fmod", {}, nullptr, mpfr_fmod},
                                 {.name = "fract", .unary = mpfr_rint_floor, .result = 1},
                                 {"frexp", {}, significandOf},
                                 {"hypot", {2, 4, 4}, nullptr, mpfr_hypot},
                                 {"ldexp", {}, nullptr, withInt<mpfr_mul_2si>},
                                 {"log", {2, 3, 3}, mpfr_log},
                                 {"log10", {2, 3, 3}, mpfr_log10},
                                 {"log1p", {2, 2, 2}, mpfr_log1p},
                                 {"log2", {2, 3, 3}, mpfr_log2},
                                 {"logb", {}, logb},
                                 {"modf", {}, fractionOf},
                                 {.name = "modf", .unary = mpfr_rint_trunc, .result = 1},
                                 {"pow", {4, 16, 16}, nullptr, mpfr_pow},
                                 {"pown", {4, 16, 16}, nullptr, mpfr_pow},
                                 {"powr", {4, 16, 16}, nullptr, powr},
                                 {"radians", {2, 2, 2}, convertAngle<false>},
                                 {"remainder", {}, nullptr, mpfr_remainder},
                                 {"remquo", {}, nullptr, mpfr_remainder},
                                 {"rint", {}, mpfr_rint_roundeven},
                                 {"rootn", {4, 16, 16}, nullptr, withInt<mpfr_rootn_si>},
                                 {"round", {}, mpfr_rint_round},
                                 {"rsqrt", {1, 2, 2}, rsqrt},
                                 {"sin", {2, 4, 4}, mpfr_sin},
                                 {"sincos", {2, 4, 4}, mpfr_sin},
                                 {.name = "sincos", .ulps = {2, 4, 4}, .unary = mpfr_cos, .result = 1},
                                 {"sinh", {2, 4, 4}, mpfr_sinh},
                                 {"sinpi", {2, 4, 4}, mpfr_sinpi},
                                 {"sqrt", {1.5, 3, 0}, mpfr_sqrt},
                                 {"tan", {2.5, 5, 5}, mpfr_tan},
                                 {"tanh", {2, 5, 5}, mpfr_tanh},
                                 {"tanpi", {2, 6, 6}, mpfr_tanpi},
                                 {"tgamma", {4, 16, 16}, mpfr_gamma},
                                 {"trunc", {}, mpfr_rint_trunc}};

// Which of these arguments are prescribed is listed in math_edge_test.cpp.
bool mayBePrescribed(const std::vector<double>& arguments, double result) {
  return result == 0 || std::any_of(arguments.begin(), arguments.end(),
                                    [](double x) { return x == 0 || std::abs(x) == 1 || !std::isfinite(x); });
}

testing::AssertionResult agrees(const Truth& truth, const Overload& overload, double ulps,
                                std::vector<double> arguments) {
  for (double& argument : arguments) argument = std::isnan(argument) ? kNan : argument;  // quiet
  const Format format = formatOf(overload.signature().result.scalar);
  Real exact;
  const Real x(arguments[0]), y(arguments[1 % arguments.size()]), z(arguments.back());
  const int ternary = truth.unary    ? truth.unary(exact.number, x.number, MPFR_RNDZ)
                      : truth.binary ? truth.binary(exact.number, x.number, y.number, MPFR_RNDZ)
                                     : truth.ternary(exact.number, x.number, y.number, z.number, MPFR_RNDZ);
  exact.markInexact(ternary);
  FloatSet expected = withinUlps(format, exact, ulps);
  if (format == kF16 && ulps == 0 && mpfr_regular_p(exact.number)) {
    const FloatSet inFloat = withinUlps(kF32, exact, 0);
    if (inFloat.hasInterval()) expected.add(roundTo(kF16, inFloat.lo));
  }
  if ((truth.binary == mpfr_max || truth.binary == mpfr_min) && arguments[0] == 0 && arguments[1] == 0)
    expected = setOf({arguments[0], arguments[1]});

  const Lane lane = overload.at(arguments)[truth.result];
  const double value = mpfr_get_d(exact.number, MPFR_RNDN);
  if (lane.isExact() && ternary == 0 && mayBePrescribed(arguments, value) && roundTo(format, value) == value)
    expected = FloatSet::of(value);
  if (floatsOf(format, lane) == expected && isPinned(lane, overload.signature().result.scalar))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << truth.name << " of " << nameOf(overload.signature().result)
                                     << show(arguments) << " allows " << show(floatsOf(format, lane))
                                     << " and not " << show(expected) << ", or is not pinned";
}

class MathAccuracy : public testing::TestWithParam<Truth> {};

TEST_P(MathAccuracy, HardInputsAndSamples) {
  std::mt19937_64 random(1);
  for (size_t i = 0; i < kFloatTypes.size(); ++i) {
    const Overload overload(GetParam().name, kFloatTypes[i]);
    std::vector<InputRow> rows = overload.hardInputs();
    for (int sample = 0; sample < (exhaustive() ? 20000 : 200); ++sample) {
      InputRow& row = rows.emplace_back();
      for (ValueType parameter : overload.signature().parameters)
        row.push_back(random() & maskOf(bitsOf(parameter.scalar)));
    }
    for (const InputRow& row : rows)
      ASSERT_TRUE(agrees(GetParam(), overload, GetParam().ulps[i], overload.valuesOf(row)));
  }
}

class MathOfOneArgument : public MathAccuracy {};

TEST_P(MathOfOneArgument, EveryHalf) {
  const Overload overload(GetParam().name, Scalar::F16);
  for (uint64_t bits = 0; bits <= 0xffff; bits += exhaustive() ? 1 : 31)
    ASSERT_TRUE(agrees(GetParam(), overload, GetParam().ulps[0], {decode(kF16, bits)}));
}

std::vector<Truth> unaryTruths() {
  std::vector<Truth> truths = kTruths;
  std::erase_if(truths, [](const Truth& truth) { return truth.unary == nullptr; });
  return truths;
}

std::string nameOfTruth(const testing::TestParamInfo<Truth>& info) {
  return std::string(info.param.name) + (info.param.result == 0 ? "" : "_stored");
}

INSTANTIATE_TEST_SUITE_P(Mpfr, MathAccuracy, testing::ValuesIn(kTruths), nameOfTruth);
INSTANTIATE_TEST_SUITE_P(Mpfr, MathOfOneArgument, testing::ValuesIn(unaryTruths()), nameOfTruth);

TEST(MathAccuracyOfHalfForms, Is8192Ulps) {
  const Unary recip = [](mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    return mpfr_ui_div(result, 1, x, rounding);
  };
  const std::vector<Truth> truths{{"half_cos", {}, mpfr_cos},
                                  {"half_divide", {}, nullptr, mpfr_div},
                                  {"half_exp", {}, mpfr_exp},
                                  {"half_exp2", {}, mpfr_exp2},
                                  {"half_exp10", {}, mpfr_exp10},
                                  {"half_log", {}, mpfr_log},
                                  {"half_log2", {}, mpfr_log2},
                                  {"half_log10", {}, mpfr_log10},
                                  {"half_powr", {}, nullptr, mpfr_powr},
                                  {"half_recip", {}, recip},
                                  {"half_rsqrt", {}, rsqrt},
                                  {"half_sin", {}, mpfr_sin},
                                  {"half_sqrt", {}, mpfr_sqrt},
                                  {"half_tan", {}, mpfr_tan}};
  std::mt19937_64 random(2);
  for (const Truth& truth : truths) {
    const Overload overload(truth.name, Scalar::F32);
    for (int sample = 0; sample < 200; ++sample) {
      std::vector<double> arguments(overload.signature().parameters.size());
      for (double& x : arguments) x = roundTo(kF32, static_cast<double>(random() % 20000) / 1000 - 4);
      ASSERT_TRUE(agrees(truth, overload, 8192, arguments));
    }
  }
}

// The arguments of one call: consecutive rows, as the lanes of vectors.
std::vector<double> vectorsAt(const Overload& overload, const std::vector<InputRow>& rows, size_t first) {
  std::vector<double> values;
  for (size_t parameter = 0; parameter < rows[first].size(); ++parameter) {
    for (size_t lane = 0; lane < overload.signature().parameters[0].lanes; ++lane)
      values.push_back(overload.valuesOf(rows[first + lane])[parameter]);
  }
  return values;
}

template <typename Check>
void forEachFiniteVector(const char* name, unsigned leastWidth, Check check) {
  for (Scalar type : kFloatTypes) {
    for (unsigned width = leastWidth; width <= 4; ++width) {
      const Overload overload(name, type, width);
      const std::vector<InputRow> rows = overload.hardInputs();
      for (size_t first = 0; first + width <= rows.size() && !testing::Test::HasFailure();
           first += 3 * width) {
        const std::vector<double> values = vectorsAt(overload, rows, first);
        SCOPED_TRACE(std::string(name) + show(values));
        if (std::all_of(values.begin(), values.end(), [](double x) { return std::isfinite(x); }))
          check(overload, formatOf(type), width, values);
      }
    }
  }
}

constexpr mpfr_prec_t kHoldsAnySum = 4400;

void setDistance(Real& distance, unsigned width, const std::vector<double>& values) {
  for (unsigned i = 0; i < width; ++i) {
    Real difference(values[i], kHoldsAnySum);
    if (values.size() > width) mpfr_sub_d(difference.number, difference.number, values[width + i], MPFR_RNDN);
    mpfr_fma(distance.number, difference.number, difference.number, distance.number, MPFR_RNDN);
  }
  mpfr_sqrt(distance.number, distance.number, MPFR_RNDN);
}

double byFormat(Format format, double f16, double f32, double f64) {
  return format == kF16 ? f16 : format == kF32 ? f32 : f64;
}

TEST(GeometricAccuracy, LengthAndDistance) {
  for (const char* name : {"length", "distance"}) {
    forEachFiniteVector(name, 1, [](const Overload& overload, Format format, unsigned n, const auto& values) {
      Real exact(0, kHoldsAnySum);
      setDistance(exact, n, values);
      const double ulps = values.size() == n ? byFormat(format, 0.25 + 0.5 * n, 2.75 + 0.5 * n, 5.5 + n)
                                             : byFormat(format, 2 * n, 2.5 + 2 * n, 5.5 + 2 * n);
      EXPECT_EQ(show(overload.allowedAt(values)), show(withinUlps(format, exact, ulps)));
    });
  }
}

TEST(GeometricAccuracy, Normalize) {
  forEachFiniteVector(
      "normalize", 1, [](const Overload& overload, Format format, unsigned n, const auto& values) {
        Real length(0, kHoldsAnySum), exact(0, kHoldsAnySum);
        setDistance(length, n, values);
        for (unsigned i = 0; i < n; ++i) {
          mpfr_d_div(exact.number, values[i], length.number, MPFR_RNDN);
          const FloatSet expected = mpfr_zero_p(length.number)
                                        ? FloatSet::of(values[i])
                                        : withinUlps(format, exact, byFormat(format, 1 + n, 2 + n, 4.5 + n));
          EXPECT_EQ(show(overload.allowedAt(values, i)), show(expected));
        }
      });
}

// Where nothing overflows or underflows, the set ends within a float of the absolute bound.
void expectAbsoluteBound(Format format, const FloatSet& allowed, const Real& exact, double greatest,
                         int epsilons) {
  if (greatest * greatest * 8 > greatestFinite(format)) return;
  const double centre = mpfr_get_d(exact.number, MPFR_RNDN);
  const double error = greatest * greatest * epsilons * (format == kF16 ? 0x1p-10 : 0x1p-23);
  const double slack = error * 0x1p-20 + 2 * epsilons * leastSubnormal(format);
  FloatSet least = allowed, most = FloatSet::between(format, centre - error - slack, centre + error + slack);
  const FloatSet limit = most;
  least.add(FloatSet::between(format, centre - error, centre + error));
  most.add(allowed);
  EXPECT_EQ(show(allowed), show(least));
  EXPECT_EQ(show(most), show(limit));
}

void addProduct(Real& sum, double a, double b) {
  mpfr_fma(sum.number, Real(a).number, Real(b).number, sum.number, MPFR_RNDN);
}

TEST(GeometricAccuracy, DotAndCross) {
  forEachFiniteVector("dot", 1, [](const Overload& overload, Format format, unsigned n, const auto& values) {
    Real exact(0, kHoldsAnySum);
    double greatest = 0;
    for (unsigned i = 0; i < n; ++i) addProduct(exact, values[i], values[n + i]);
    for (double value : values) greatest = std::max(greatest, std::abs(value));
    expectAbsoluteBound(format, overload.allowedAt(values), exact, greatest, 2 * n - 1);
  });
  forEachFiniteVector("cross", 3,
                      [](const Overload& overload, Format format, unsigned n, const auto& values) {
                        double greatest = 0;
                        for (unsigned i = 0; i < 3; ++i)
                          greatest = std::max({greatest, std::abs(values[i]), std::abs(values[n + i])});
                        for (unsigned i = 0; i < 3; ++i) {
                          Real exact(0, kHoldsAnySum);
                          addProduct(exact, values[(i + 1) % 3], values[n + (i + 2) % 3]);
                          addProduct(exact, -values[(i + 2) % 3], values[n + (i + 1) % 3]);
                          expectAbsoluteBound(format, overload.allowedAt(values, i), exact, greatest, 3);
                        }
                      });
}

}  // namespace
}  // namespace clv::builtins::math_test
