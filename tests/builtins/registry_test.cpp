#include <gtest/gtest.h>

#include "reference/builtins/builtin.h"

namespace clv::builtins {
namespace {

TEST(Registry, FindsEachBuiltinByItsName) {
  for (const Builtin& builtin : allBuiltins()) EXPECT_EQ(findBuiltin(builtin.name), &builtin);
  EXPECT_EQ(findBuiltin("convert_"), nullptr);
  EXPECT_EQ(findBuiltin("zzz"), nullptr);
}

}  // namespace
}  // namespace clv::builtins
