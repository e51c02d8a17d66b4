#include "reference/search/builtin_inputs.h"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "reference/builtins/builtin.h"
#include "reference/numeric/format.h"

namespace clv::search {
namespace {

using enum Scalar;

Content parameterOf(const std::string& builtin, unsigned parameter, const std::vector<ValueType>& types) {
  return {
      .mode = Content::Mode::Builtin, .builtin = builtin, .parameter = parameter, .parameterTypes = types};
}

std::set<builtins::InputRow> rowsOf(const std::string& builtin, const std::vector<ValueType>& types,
                                    uint64_t seed) {
  std::vector<builtins::InputRow> rows(builtinInputCount(parameterOf(builtin, 0, types), types[0].scalar));
  for (unsigned parameter = 0; parameter < types.size(); ++parameter) {
    const auto column = builtinInputs(parameterOf(builtin, parameter, types), types[parameter].scalar, seed);
    EXPECT_EQ(column.size(), rows.size());
    for (size_t i = 0; i < rows.size(); ++i) rows[i].push_back(column.at(i));
  }
  return {rows.begin(), rows.end()};
}

TEST(BuiltinInputs, CrossesTheSpecialValues) {
  const auto rows = rowsOf("", {{F32}, {I32}}, 5);
  for (const double x : {0.0, -0.0, 1.0, -HUGE_VAL, std::nan(""), 0x1p-149}) {
    for (const uint32_t n : {0U, 1U, ~0U, 1U << 31})
      EXPECT_TRUE(rows.contains({encode(kF32, x), n})) << x << ' ' << n;
  }
}

TEST(BuiltinInputs, StartsWithTheSpecialValuesUnderEverySeed) {
  for (uint64_t seed = 0; seed < 8; ++seed) {
    const std::vector<uint64_t> column = builtinInputs(parameterOf("", 0, {{F64}}), F64, seed);
    const std::set<uint64_t> start(column.begin(), column.begin() + 512);
    for (const double x : {0.0, -0.0, HUGE_VAL, -HUGE_VAL, std::nan(""), 0x1p-1074})
      EXPECT_TRUE(start.contains(encode(kF64, x))) << x;
  }
}

TEST(BuiltinInputs, ReachesEveryBinadeWithBothSigns) {
  for (const Scalar type : {F16, F32, F64}) {
    const Format format = formatOf(type);
    std::set<std::pair<int, bool>> seen;
    for (const auto& row : rowsOf("", {{type}}, 1)) {
      const double value = decode(format, row[0]);
      if (std::isfinite(value) && value != 0) seen.emplace(std::ilogb(value), value < 0);
    }
    EXPECT_EQ(seen.size(), 2U * (format.emax - format.emin + format.precision));
  }
}

TEST(BuiltinInputs, KeepsEachHardRowTogether) {
  size_t hardRows = 0;
  for (const builtins::Builtin& builtin : builtins::allBuiltins()) {
    const builtins::Signature signature = builtin.signatures().front();
    if (!builtin.hardInputs || signature.parameters.size() < 2) continue;
    const auto rows = rowsOf(builtin.name, signature.parameters, 3);
    for (const auto& row : builtin.hardInputs(signature)) {
      EXPECT_TRUE(rows.contains(row)) << builtin.name;
      ++hardRows;
    }
  }
  EXPECT_GT(hardRows, 0U);
}

TEST(BuiltinInputs, DependsOnTheSeedAndRefusesWhatDoesNotFit) {
  EXPECT_EQ(rowsOf("", {{U64}}, 1), rowsOf("", {{U64}}, 1));
  EXPECT_NE(rowsOf("", {{U64}}, 1), rowsOf("", {{U64}}, 2));
  EXPECT_THROW(builtinInputs(parameterOf("no_such_builtin", 0, {}), F32, 0), std::invalid_argument);
  EXPECT_THROW(builtinInputs(parameterOf("", 1, {{F32}}), F32, 0), std::invalid_argument);
  EXPECT_THROW(builtinInputs(parameterOf("", 0, {{F32}}), F64, 0), std::invalid_argument);
}

}  // namespace
}  // namespace clv::search
