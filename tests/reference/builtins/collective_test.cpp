#include "reference/builtins/collective.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "reference/numeric/int_ops.h"
#include "reference/numeric/lane_ops.h"

namespace clv::builtins {
namespace {

using enum Scalar;
using Column = std::vector<Lane>;  // one argument or the result: each member's lanes in turn

Column ints(const std::vector<int>& values) {
  Column lanes;
  for (const int value : values) lanes.push_back(Lane::exact(static_cast<uint32_t>(value)));
  return lanes;
}

Column floats(const std::vector<float>& values) {
  Column lanes;
  for (const float value : values) lanes.push_back(Lane::exact(encode(kF32, value)));
  return lanes;
}

struct Group {
  unsigned size;
  unsigned inactive = 0;  // a bit for each member
  std::array<uint64_t, 3> localSize{size, 1, 1};
  std::optional<std::string> problem;

  // Calls the first overload that takes these many arguments, the first of them of type `type`.
  Column call(std::string_view name, Scalar type, const std::vector<Column>& arguments) {
    const Collective& collective = *findCollective(name);
    const auto signatures = collective.signatures();
    const Signature& signature =
        *std::find_if(signatures.begin(), signatures.end(), [&](const Signature& one) {
          return one.parameters.size() == arguments.size() &&
                 (arguments.empty() || one.parameters[0].scalar == type);
        });
    Column result(size * signature.result.lanes);
    std::vector<Member> members(size);
    for (unsigned id = 0; id < size; ++id) {
      if ((inactive >> id & 1) != 0) continue;
      members[id].result = &result[id * signature.result.lanes];
      for (size_t i = 0; i < arguments.size(); ++i) {
        members[id].arguments.push_back(
            &arguments[i][id * signature.parameters[i].lanes % arguments[i].size()]);
      }
    }
    problem = collective.evaluate({signature, {}, members, localSize, 8});
    return result;
  }
};

const Lane kTrue = intRange(32, 1, 0xffffffff), kFalse = Lane::exact(0);

TEST(Collective, IntegerScansAndReductions) {
  Group group{4};
  const Column values = ints({3, -1, 7, 2});
  EXPECT_EQ(group.call("work_group_scan_inclusive_add", I32, {values}), ints({3, 2, 9, 11}));
  EXPECT_EQ(group.call("sub_group_scan_exclusive_min", I32, {values}), ints({INT32_MAX, 3, -1, -1}));
  EXPECT_EQ(group.call("sub_group_scan_exclusive_max", U32, {values}), ints({0, 3, -1, -1}));
  EXPECT_EQ(group.call("work_group_reduce_mul", I32, {values}), ints({-42, -42, -42, -42}));
  EXPECT_EQ(group.call("work_group_scan_exclusive_and", U32, {values}), ints({-1, 3, 3, 3}));
  EXPECT_EQ(group.call("sub_group_clustered_reduce_xor", U32, {values, ints({2})}), ints({-4, -4, 5, 5}));
  EXPECT_TRUE(group.call("work_group_reduce_add", I32, {ints({INT32_MAX})})[0].isVoid());
  EXPECT_EQ(group.call("work_group_reduce_add", U32, {ints({INT32_MAX})})[0], ints({-4})[0]);
}

TEST(Collective, InactiveMembersTakeNoPart) {
  Group group{4, 0b0101};
  const Column values = ints({3, 1, 7, 2});
  EXPECT_EQ(group.call("sub_group_non_uniform_reduce_add", I32, {values}), ints({0, 3, 0, 3}));
  EXPECT_EQ(group.call("sub_group_broadcast_first", I32, {values}), ints({0, 1, 0, 1}));
  EXPECT_EQ(group.call("sub_group_elect", I32, {}), (Column{{}, kTrue, {}, kFalse}));
  EXPECT_EQ(group.call("sub_group_ballot", I32, {values})[4], Lane::exact(0b1010));
  EXPECT_TRUE(group.call("sub_group_shuffle", I32, {values, ints({2})})[1].isVoid());
}

TEST(Collective, VotesPromiseOnlyNonZero) {
  Group group{3};
  EXPECT_EQ(group.call("work_group_any", I32, {ints({0, 4, 0})})[0], kTrue);
  EXPECT_EQ(group.call("sub_group_all", I32, {ints({1, 4, 0})})[0], kFalse);
  EXPECT_EQ(group.call("work_group_scan_inclusive_logical_xor", I32, {ints({2, 4, 0})}),
            (Column{kTrue, kFalse, kFalse}));
  EXPECT_EQ(group.call("sub_group_non_uniform_all_equal", F32, {floats({0.0F, -0.0F, 0.0F})})[0], kTrue);
  EXPECT_EQ(group.call("sub_group_non_uniform_all_equal", F32, {floats({NAN})})[0], kFalse);
}

TEST(Collective, Exchanges) {
  Group group{8};
  const Column values = ints({10, 11, 12, 13, 14, 15, 16, 17});
  EXPECT_EQ(group.call("sub_group_shuffle_xor", I32, {values, ints({3})}),
            ints({13, 12, 11, 10, 17, 16, 15, 14}));
  EXPECT_EQ(group.call("sub_group_rotate", I32, {values, ints({-1})}),
            ints({17, 10, 11, 12, 13, 14, 15, 16}));
  EXPECT_EQ(group.call("sub_group_clustered_rotate", I32, {values, ints({1}), ints({4})}),
            ints({11, 12, 13, 10, 15, 16, 17, 14}));
  const Column up = group.call("sub_group_shuffle_up", I32, {values, ints({2})});
  EXPECT_TRUE(up[1].isVoid());
  EXPECT_EQ(up[2], values[0]);
  EXPECT_EQ(group.call("sub_group_shuffle", I32, {values, {intRange(32, 1, 3)}})[0], intRange(32, 11, 13));
  group.localSize = {4, 2, 1};
  EXPECT_EQ(group.call("work_group_broadcast", I32, {values, ints({2}), ints({1})})[0], values[6]);
}

TEST(Collective, Ballots) {
  Group group{4};
  const Column ballot = ints({0b100001010, 0, 0, 0});  // bit 8 is beyond the largest sub-group
  EXPECT_EQ(group.call("sub_group_ballot_bit_count", U32, {ballot})[0], Lane::exact(2));
  EXPECT_EQ(group.call("sub_group_ballot_exclusive_scan", U32, {ballot}), ints({0, 0, 1, 1}));
  EXPECT_EQ(group.call("sub_group_ballot_find_lsb", U32, {ballot})[0], Lane::exact(1));
  EXPECT_EQ(group.call("sub_group_ballot_find_msb", U32, {ballot})[0], Lane::exact(3));
  EXPECT_TRUE(group.call("sub_group_ballot_find_msb", U32, {ints({256, 0, 0, 0})})[0].isVoid());
  EXPECT_EQ(group.call("sub_group_inverse_ballot", U32, {ballot}), (Column{kFalse, kTrue, kFalse, kTrue}));
  EXPECT_EQ(group.call("get_sub_group_gt_mask", U32, {})[8], Lane::exact(0b11111000));
}

TEST(Collective, BadIndicesAreUndefined) {
  Group group{4};
  const auto undefined = [&](std::string_view name, const std::vector<int>& second) {
    group.call(name, I32, {ints({1}), ints(second)});
    return group.problem.has_value();
  };
  EXPECT_FALSE(undefined("sub_group_broadcast", {3}));
  EXPECT_TRUE(undefined("sub_group_broadcast", {4}));
  EXPECT_TRUE(undefined("sub_group_broadcast", {1, 1, 2, 1}));
  EXPECT_TRUE(undefined("work_group_broadcast", {4}));
  EXPECT_TRUE(undefined("sub_group_clustered_reduce_add", {3}));
  EXPECT_TRUE(undefined("sub_group_clustered_reduce_add", {16}));
}

TEST(Collective, FloatTotalsAreExactWhenNoOrderRounds) {
  Group group{4};
  EXPECT_EQ(group.call("work_group_scan_inclusive_add", F32, {floats({0.5, 3, -1, 100})}),
            floats({0.5, 3.5, 2.5, 102.5}));
  EXPECT_EQ(group.call("work_group_scan_exclusive_mul", F32, {floats({0.5, 3, -5, 9})}),
            floats({1, 0.5, 1.5, -7.5}));
  EXPECT_EQ(group.call("work_group_scan_exclusive_min", F32, {floats({2, 3, -5, 9})}),
            floats({INFINITY, 2, 2, -5}));
  EXPECT_EQ(group.call("work_group_reduce_add", F32, {floats({3e38F, 3e38F, -3e38F, -3e38F})})[0].kind,
            Kind::Unknown);
}

TEST(Collective, AFloatTotalHoldsEveryOrder) {
  std::mt19937 random(7);
  for (int round = 0; round < 100; ++round) {
    const bool sum = round % 2 == 0;
    std::vector<float> values(12);
    for (float& value : values)
      value = std::ldexp(static_cast<float>(random() % 9999999 + 1), static_cast<int>(random() % 9) - 26);
    const Lane total =
        Group{12}.call(sum ? "work_group_reduce_add" : "work_group_reduce_mul", F32, {floats(values)})[0];
    EXPECT_TRUE(isPinned(total, F32));
    for (int order = 0; order < 20; ++order) {
      std::vector<float> left = values;
      for (; left.size() > 1; left.pop_back()) {
        std::swap(left[random() % left.size()], left.back());
        float& other = left[random() % (left.size() - 1)];
        other = sum ? other + left.back() : other * left.back();
      }
      EXPECT_TRUE(allows(total, F32, encode(kF32, left[0])));
    }
  }
}

}  // namespace
}  // namespace clv::builtins
