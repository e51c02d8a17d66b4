#include "reference/builtins/collective.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "reference/builtins/passed_floats.h"
#include "reference/builtins/reduction.h"
#include "reference/numeric/float_ops.h"
#include "reference/numeric/int_ops.h"
#include "reference/numeric/lane_ops.h"
#include "reference/numeric/regrouping.h"

namespace clv::builtins {
namespace {

using enum Scalar;
using Misuse = std::optional<std::string>;
using Evaluate = std::function<Misuse(const CollectiveCall&)>;
using SignatureMaker = std::function<std::vector<Signature>()>;

constexpr ValueType kBallot{U32, 4};
constexpr Lane kUndefinedValue = Lane::voided(Cause::OutsideDomain);

// SignatureMaker

bool isNarrow(Scalar scalar) { return !isFloat(scalar) && bitsOf(scalar) < 32; }

struct Types {
  bool narrow = true, wide = true;  // `char` and `short`, and all the others
  bool floats = true, vectors = false;
};

// `gentype f(gentype, rest...)`
SignatureMaker overTypes(Types types, const std::vector<ValueType>& rest = {}) {
  return [=] {
    std::vector<Signature> all;
    for (const Scalar scalar : {I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64}) {
      if (!(isNarrow(scalar) ? types.narrow : types.wide) || (isFloat(scalar) && !types.floats)) continue;
      for (const uint8_t lanes : {1, 2, 3, 4, 8, 16}) {
        if (lanes > 1 && !types.vectors) break;
        all.push_back({.result = {scalar, lanes}, .parameters = {{scalar, lanes}}});
        all.back().parameters.insert(all.back().parameters.end(), rest.begin(), rest.end());
      }
    }
    return all;
  };
}

SignatureMaker only(ValueType result, const std::vector<ValueType>& parameters) {
  return [=] { return std::vector<Signature>{{.result = result, .parameters = parameters}}; };
}

// Arguments

std::vector<unsigned> activeMembers(const CollectiveCall& call) {
  std::vector<unsigned> ids;
  for (unsigned id = 0; id < call.members.size(); ++id) {
    if (call.members[id].result != nullptr) ids.push_back(id);
  }
  return ids;
}

// Every active member's value of a parameter that must be the same for all.
Misuse readUniform(const CollectiveCall& call, size_t parameter, uint64_t& value) {
  const auto ids = activeMembers(call);
  const Lane* first = call.members[ids.front()].arguments[parameter];
  for (const unsigned id : ids) {
    for (unsigned lane = 0; lane < call.signature.parameters[parameter].lanes; ++lane) {
      const Lane& own = call.members[id].arguments[parameter][lane];
      if (own.isExact() && own.bits == first[lane].bits) continue;
      return fmt::format("argument {} {} between the work-items of a collective function", parameter + 1,
                         own.isExact() ? "differs" : "may differ");
    }
  }
  value = first->bits;
  return std::nullopt;
}

Misuse readClusterSize(const CollectiveCall& call, uint64_t& size) {
  if (Misuse problem = readUniform(call, call.signature.parameters.size() - 1, size)) return problem;
  if (std::has_single_bit(size) && size <= call.maxSubGroupSize) return std::nullopt;
  return fmt::format("the cluster size {} is not a power of two up to the sub-group size, {}", size,
                     call.maxSubGroupSize);
}

// Reductions and scans

enum class Extent : uint8_t { Whole, Inclusive, Exclusive, Cluster };

void reduceMembers(const CollectiveCall& call, std::span<const Member> members, ReductionOp op,
                   Extent extent) {
  const auto total = Reduction::start(op, call.signature.result.scalar, call.mode);
  for (const Member& member : members) {
    if (member.result == nullptr) continue;
    if (extent == Extent::Exclusive) *member.result = total->result();
    total->add(regroupedBits(bitsOf(call.signature.result.scalar), *member.arguments[0]));
    if (extent == Extent::Inclusive) *member.result = total->result();
  }
  if (extent == Extent::Exclusive || extent == Extent::Inclusive) return;
  const Lane result = total->result();
  for (const Member& member : members) {
    if (member.result != nullptr) *member.result = result;
  }
}

Evaluate reducing(ReductionOp op, Extent extent) {
  return [=](const CollectiveCall& call) -> Misuse {
    uint64_t size = call.members.size();
    if (extent == Extent::Cluster) {
      if (Misuse problem = readClusterSize(call, size)) return problem;
    }
    for (size_t first = 0; first < call.members.size(); first += size) {
      reduceMembers(call, call.members.subspan(first, std::min<size_t>(size, call.members.size() - first)),
                    op, extent);
    }
    return std::nullopt;
  };
}

Misuse allEqual(const CollectiveCall& call) {
  const Scalar type = call.signature.parameters[0].scalar;
  const auto ids = activeMembers(call);
  const Lane& first = *call.members[ids.front()].arguments[0];
  Lane equal = Lane::exact(1);
  for (const unsigned id : ids) {
    const Lane& own = *call.members[id].arguments[0];
    equal = intBinary(IntOp::And, 1, equal,
                      isFloat(type) ? floatCompare(kEqual, formatOf(type), call.mode, first, own)
                                    : intCompare(IntPredicate::Eq, bitsOf(type), first, own));
  }
  // A lone NaN has no other value to differ from, unless it is compared with itself.
  if (ids.size() == 1) equal = join(Bool, equal, Lane::exact(1));
  for (const unsigned id : ids) *call.members[id].result = truthValue(equal);
  return std::nullopt;
}

Misuse elect(const CollectiveCall& call) {
  const auto ids = activeMembers(call);
  for (const unsigned id : ids) *call.members[id].result = truthValue(Lane::exact(id == ids.front()));
  return std::nullopt;
}

// Exchanges

// Gives member `id` the argument that `source`, a 64-bit lane, may name. The members' first arguments count
// first. If there are two `sources`, their second ones follow, from the maximum sub-group size on.
void receive(const CollectiveCall& call, unsigned id, const Lane& source, unsigned sources = 1) {
  const ValueType type = call.signature.result;
  Lane* result = call.members[id].result;
  const uint64_t period = sources > 1 ? call.maxSubGroupSize : call.members.size();
  const auto [lo, hi] = unsignedBounds(64, source);
  if (source.isVoid() || hi >= sources * period) {
    std::fill_n(result, type.lanes, source.isVoid() ? source : kUndefinedValue);
    return;
  }
  for (uint64_t from = lo; from <= hi; ++from) {
    const uint64_t sender = from % period;
    const bool isActive = sender < call.members.size() && call.members[sender].result != nullptr;
    for (unsigned lane = 0; lane < type.lanes; ++lane) {
      const Lane value = isActive
                             ? orQuieted(type.scalar, call.members[sender].arguments[from / period][lane])
                             : kUndefinedValue;
      result[lane] = from == lo ? value : join(type.scalar, result[lane], value);
    }
  }
}

void broadcastFrom(const CollectiveCall& call, uint64_t source) {
  for (const unsigned id : activeMembers(call)) receive(call, id, Lane::exact(source));
}

Misuse workGroupBroadcast(const CollectiveCall& call) {
  const size_t dimensions = call.signature.parameters.size() - 1;
  uint64_t source = 0;
  for (size_t dimension = dimensions; dimension-- > 0;) {
    uint64_t id = 0;
    if (Misuse problem = readUniform(call, dimension + 1, id)) return problem;
    if (id >= call.localSize[dimension]) {
      return fmt::format("a broadcast from local id {} in a dimension of size {}", id,
                         call.localSize[dimension]);
    }
    source = source * call.localSize[dimension] + id;
  }
  broadcastFrom(call, source);
  return std::nullopt;
}

Misuse nonUniformBroadcast(const CollectiveCall& call) {
  uint64_t source = 0;
  if (Misuse problem = readUniform(call, 1, source)) return problem;
  broadcastFrom(call, source);
  return std::nullopt;
}

Misuse subGroupBroadcast(const CollectiveCall& call) {
  uint64_t source = 0;
  if (Misuse problem = readUniform(call, 1, source)) return problem;
  if (source >= call.members.size()) {
    return fmt::format("a broadcast from id {} in a sub-group of size {}", source, call.members.size());
  }
  broadcastFrom(call, source);
  return std::nullopt;
}

Misuse broadcastFirst(const CollectiveCall& call) {
  broadcastFrom(call, activeMembers(call).front());
  return std::nullopt;
}

// The source is `own id op argument`, or with no operator the argument itself.
Evaluate shuffling(std::optional<IntOp> op) {
  return [=](const CollectiveCall& call) -> Misuse {
    for (const unsigned id : activeMembers(call)) {
      const Lane operand = zeroExtend(32, 64, *call.members[id].arguments[1]);
      receive(call, id, op ? intBinary(*op, 64, Lane::exact(id), operand) : operand);
    }
    return std::nullopt;
  };
}

// Intel's: down from (current, next), or up from (previous, current).
Evaluate shufflingTwo(IntOp op) {
  return [=](const CollectiveCall& call) -> Misuse {
    for (const unsigned id : activeMembers(call)) {
      const Lane own = Lane::exact(op == IntOp::Add ? id : call.maxSubGroupSize + id);
      receive(call, id, intBinary(op, 64, own, zeroExtend(32, 64, *call.members[id].arguments[2])), 2);
    }
    return std::nullopt;
  };
}

Misuse checkBlock(const CollectiveCall& call, bool writes) {
  if (call.members.size() < call.maxSubGroupSize) return "the sub-group is a partial one";
  const Lane& first = *call.members.front().arguments[0];
  for (const Member& member : call.members) {
    const Lane& own = *member.arguments[0];
    if (own.kind != first.kind || own.bits != first.bits || own.origin != first.origin)
      return "the pointer or the image differs between work-items";
    *member.result = Lane::exact(0);
  }
  if (call.signature.parameters.size() == 1) return std::nullopt;
  uint64_t x = 0;
  if (Misuse problem = readUniform(call, 1, x)) return problem;
  if (writes && x % 4 != 0) return "the x coordinate is not a multiple of four";
  return std::nullopt;
}

Misuse rotate(const CollectiveCall& call) {
  uint64_t delta = 0, size = call.maxSubGroupSize;
  if (Misuse problem = readUniform(call, 1, delta)) return problem;
  if (call.signature.parameters.size() == 3) {
    if (Misuse problem = readClusterSize(call, size)) return problem;
  }
  const auto period = static_cast<int64_t>(size);
  const uint64_t forward = signExtend(delta, 32) % period + period;
  for (const unsigned id : activeMembers(call))
    receive(call, id, Lane::exact(id - id % size + (id + forward) % size));
  return std::nullopt;
}

// Ballots

constexpr unsigned kBallotBits = 128;

Lane bitOf(const Lane* ballot, uint64_t index) {
  return truncate(32, 1, intBinary(IntOp::LShr, 32, ballot[index / 32], Lane::exact(index % 32)));
}

Misuse ballot(const CollectiveCall& call) {
  const auto ids = activeMembers(call);
  std::array<Lane, 4> words{};
  for (const unsigned id : ids) {
    if (id >= kBallotBits) return "a ballot in a sub-group of more than 128 work-items";
    const Lane bit =
        choose(U32, isTrue(*call.members[id].arguments[0]), Lane::exact(1U << id % 32), Lane::exact(0));
    words[id / 32] = intBinary(IntOp::Or, 32, words[id / 32], bit);
  }
  for (const unsigned id : ids) std::copy(words.begin(), words.end(), call.members[id].result);
  return std::nullopt;
}

// A function of a member's own arguments and its id.
using OwnFunction = std::function<void(const CollectiveCall&, const Member&, unsigned id)>;

Evaluate forEachMember(const OwnFunction& function) {
  return [=](const CollectiveCall& call) -> Misuse {
    for (const unsigned id : activeMembers(call)) function(call, call.members[id], id);
    return std::nullopt;
  };
}

Misuse inverseBallot(const CollectiveCall& call) {
  uint64_t unused = 0;
  if (Misuse problem = readUniform(call, 0, unused)) return problem;
  for (const unsigned id : activeMembers(call)) {
    const Member& member = call.members[id];
    *member.result = id < kBallotBits ? truthValue(bitOf(member.arguments[0], id)) : kUndefinedValue;
  }
  return std::nullopt;
}

void extractBit(const CollectiveCall& call, const Member& member, unsigned /*id*/) {
  const Lane& index = *member.arguments[1];
  if (index.isVoid() || unsignedBounds(32, index).hi >= std::min<size_t>(call.members.size(), kBallotBits)) {
    *member.result = kUndefinedValue;
  } else {
    *member.result = truthValue(index.isExact() ? bitOf(member.arguments[0], index.bits) : intRange(1, 0, 1));
  }
}

// Which bits a count or a mask is about, for the member with this id.
using BitFilter = bool (*)(unsigned bit, unsigned id);

Evaluate countingBits(BitFilter counts) {
  return forEachMember([=](const CollectiveCall& call, const Member& member, unsigned id) {
    Lane count = Lane::exact(0);
    for (unsigned bit = 0; bit < std::min(call.maxSubGroupSize, kBallotBits); ++bit) {
      if (counts(bit, id))
        count = intBinary(IntOp::Add, 32, count, zeroExtend(1, 32, bitOf(member.arguments[0], bit)));
    }
    *member.result = count;
  });
}

Evaluate findingBit(bool lowest) {
  return forEachMember([=](const CollectiveCall& call, const Member& member, unsigned /*id*/) {
    const unsigned size = std::min(call.maxSubGroupSize, kBallotBits);
    Lane found = kUndefinedValue;
    for (unsigned step = 0; step < size; ++step) {
      const unsigned bit = lowest ? size - 1 - step : step;
      found = choose(U32, bitOf(member.arguments[0], bit), Lane::exact(bit), found);
    }
    *member.result = found;
  });
}

Evaluate masking(BitFilter isSet) {
  return forEachMember([=](const CollectiveCall& call, const Member& member, unsigned id) {
    std::fill_n(member.result, 4, Lane::exact(0));
    for (unsigned bit = 0; bit < std::min(call.maxSubGroupSize, kBallotBits); ++bit) {
      if (isSet(bit, id)) member.result[bit / 32].bits |= 1U << bit % 32;
    }
  });
}

// Declarations

struct Family {
  std::vector<Collective>& all;
  Scope scope;
  bool needsEveryMember;
  const char* extension;
  bool hasWideTypes = true;

  void add(std::string name, SignatureMaker signatures, Evaluate evaluate) const {
    all.push_back({.name = std::move(name),
                   .scope = scope,
                   .needsEveryMember = needsEveryMember,
                   .signatures = std::move(signatures),
                   .evaluate = std::move(evaluate),
                   .extension = extension});
  }

  void addReduction(const std::string& prefix, ReductionOp op, Extent extent) const {
    constexpr std::array kOps{"add", "mul", "min",         "max",        "and",
                              "or",  "xor", "logical_and", "logical_or", "logical_xor"};
    constexpr std::array kExtents{"reduce", "scan_inclusive", "scan_exclusive", "clustered_reduce"};
    const std::vector<ValueType> rest(extent == Extent::Cluster ? 1 : 0, kUint);
    std::vector<ValueType> predicate = rest;
    predicate.insert(predicate.begin(), kInt);
    add(fmt::format("{}_{}_{}", prefix, kExtents[static_cast<size_t>(extent)], kOps[static_cast<size_t>(op)]),
        op >= ReductionOp::LogicalAnd
            ? only(kInt, predicate)
            : overTypes(
                  {.narrow = scope == Scope::SubGroup, .wide = hasWideTypes, .floats = op < ReductionOp::And},
                  rest),
        reducing(op, extent));
  }

  void addVotes(const std::string& prefix) const {
    add(prefix + "_all", only(kInt, {kInt}), reducing(ReductionOp::LogicalAnd, Extent::Whole));
    add(prefix + "_any", only(kInt, {kInt}), reducing(ReductionOp::LogicalOr, Extent::Whole));
  }
};

std::vector<Signature> workGroupBroadcastSignatures() {
  std::vector<Signature> all;
  for (const Scalar size : {U64, U32}) {
    for (size_t dimensions = 1; dimensions <= 3; ++dimensions) {
      const auto some = overTypes({.narrow = false}, std::vector<ValueType>(dimensions, {size}))();
      all.insert(all.end(), some.begin(), some.end());
    }
  }
  return all;
}

void declareBallots(const Family& family) {
  family.add("sub_group_non_uniform_broadcast", overTypes({.vectors = true}, {kUint}), nonUniformBroadcast);
  family.add("sub_group_broadcast_first", overTypes({}), broadcastFirst);
  family.add("sub_group_ballot", only(kBallot, {kInt}), ballot);
  family.add("sub_group_inverse_ballot", only(kInt, {kBallot}), inverseBallot);
  family.add("sub_group_ballot_bit_extract", only(kInt, {kBallot, kUint}), forEachMember(extractBit));

  const BitFilter below = [](unsigned bit, unsigned id) { return bit < id; };
  const BitFilter upTo = [](unsigned bit, unsigned id) { return bit <= id; };
  const SignatureMaker ofBallot = only(kUint, {kBallot}), mask = only(kBallot, {});
  family.add("sub_group_ballot_bit_count", ofBallot, countingBits([](unsigned, unsigned) { return true; }));
  family.add("sub_group_ballot_inclusive_scan", ofBallot, countingBits(upTo));
  family.add("sub_group_ballot_exclusive_scan", ofBallot, countingBits(below));
  family.add("sub_group_ballot_find_lsb", ofBallot, findingBit(true));
  family.add("sub_group_ballot_find_msb", ofBallot, findingBit(false));
  family.add("get_sub_group_eq_mask", mask, masking([](unsigned bit, unsigned id) { return bit == id; }));
  family.add("get_sub_group_ge_mask", mask, masking([](unsigned bit, unsigned id) { return bit >= id; }));
  family.add("get_sub_group_gt_mask", mask, masking([](unsigned bit, unsigned id) { return bit > id; }));
  family.add("get_sub_group_le_mask", mask, masking(upTo));
  family.add("get_sub_group_lt_mask", mask, masking(below));
}

// `gentype f(gentype..., uint)`. Intel's shuffles have vectors of fewer types, and none of three `char`.
SignatureMaker intelShuffle(size_t sources) {
  return [=] {
    std::vector<Signature> all = overTypes({.vectors = true}, {kUint})();
    std::erase_if(all, [](const Signature& each) {
      const auto [scalar, lanes] = each.result;
      return lanes > 1 && (scalar == F16 || bitsOf(scalar) == 64 || (bitsOf(scalar) == 8 && lanes == 3));
    });
    for (Signature& each : all) each.parameters.insert(each.parameters.begin(), sources - 1, each.result);
    return all;
  };
}

void declareIntel(std::vector<Collective>& all) {
  const Family shuffle{all, Scope::SubGroup, false, kIntelSubGroups};
  shuffle.add("intel_sub_group_shuffle", intelShuffle(1), shuffling(std::nullopt));
  shuffle.add("intel_sub_group_shuffle_xor", intelShuffle(1), shuffling(IntOp::Xor));
  shuffle.add("intel_sub_group_shuffle_down", intelShuffle(2), shufflingTwo(IntOp::Add));
  shuffle.add("intel_sub_group_shuffle_up", intelShuffle(2), shufflingTwo(IntOp::Sub));
  const Family narrow{all, Scope::SubGroup, true, kIntelSubGroups, /*hasWideTypes=*/false};
  narrow.add("intel_sub_group_broadcast", overTypes({.wide = false}, {kUint}), subGroupBroadcast);
  for (const ReductionOp op : {ReductionOp::Add, ReductionOp::Min, ReductionOp::Max}) {
    for (const Extent extent : {Extent::Whole, Extent::Inclusive, Extent::Exclusive})
      narrow.addReduction("intel_sub_group", op, extent);
  }
}

std::vector<Collective> declareAll() {
  std::vector<Collective> all;
  const Family workGroup{all, Scope::WorkGroup, true, "__opencl_c_work_group_collective_functions"};
  const Family workGroupArithmetic{all, Scope::WorkGroup, true, "cl_khr_work_group_uniform_arithmetic"};
  const Family subGroup{all, Scope::SubGroup, true, "cl_khr_subgroups"};
  const auto nonUniform = [&](const char* extension) {
    return Family{all, Scope::SubGroup, false, extension};
  };

  workGroup.addVotes("work_group");
  workGroup.add("work_group_broadcast", workGroupBroadcastSignatures, workGroupBroadcast);
  subGroup.addVotes("sub_group");
  subGroup.add("sub_group_broadcast", overTypes({.vectors = true}, {kUint}), subGroupBroadcast);

  using enum ReductionOp;
  for (const ReductionOp op : {Add, Mul, Min, Max, And, Or, Xor, LogicalAnd, LogicalOr, LogicalXor}) {
    const bool core = op == Add || op == Min || op == Max;
    for (const Extent extent : {Extent::Whole, Extent::Inclusive, Extent::Exclusive}) {
      (core ? workGroup : workGroupArithmetic).addReduction("work_group", op, extent);
      if (core) subGroup.addReduction("sub_group", op, extent);
      nonUniform("cl_khr_subgroup_non_uniform_arithmetic").addReduction("sub_group_non_uniform", op, extent);
    }
    nonUniform("cl_khr_subgroup_clustered_reduce").addReduction("sub_group", op, Extent::Cluster);
  }

  const Family vote = nonUniform("cl_khr_subgroup_non_uniform_vote");
  vote.addVotes("sub_group_non_uniform");
  vote.add("sub_group_elect", only(kInt, {}), elect);
  vote.add(
      "sub_group_non_uniform_all_equal",
      [] {
        auto signatures = overTypes({})();
        for (Signature& signature : signatures) signature.result = kInt;
        return signatures;
      },
      allEqual);

  declareBallots(nonUniform("cl_khr_subgroup_ballot"));

  const SignatureMaker byIndex = overTypes({}, {kUint});
  const Family shuffle = nonUniform("cl_khr_subgroup_shuffle");
  shuffle.add("sub_group_shuffle", byIndex, shuffling(std::nullopt));
  shuffle.add("sub_group_shuffle_xor", byIndex, shuffling(IntOp::Xor));
  const Family relative = nonUniform("cl_khr_subgroup_shuffle_relative");
  relative.add("sub_group_shuffle_up", byIndex, shuffling(IntOp::Sub));
  relative.add("sub_group_shuffle_down", byIndex, shuffling(IntOp::Add));
  const Family rotation = nonUniform("cl_khr_subgroup_rotate");
  rotation.add("sub_group_rotate", overTypes({}, {kInt}), rotate);
  rotation.add("sub_group_clustered_rotate", overTypes({}, {kInt, kUint}), rotate);
  declareIntel(all);
  return all;
}

}  // namespace

std::span<const Collective> allCollectives() {
  static const std::vector<Collective> kAll = declareAll();
  return kAll;
}

const Collective* findCollective(std::string_view name) {
  for (const Collective& collective : allCollectives()) {
    if (collective.name == name) return &collective;
  }
  return nullptr;
}

std::string extensionOf(const Collective& collective, const Signature& signature) {
  const Scalar type = signature.result.scalar;
  if (collective.extension != kIntelSubGroups || !isNarrow(type)) return collective.extension;
  return collective.extension + (bitsOf(type) == 8 ? "_char" : "_short");
}

const Collective& blockAccess(bool writes) {
  const auto declared = [](const char* name, bool isWrite) {
    return Collective{.name = name,
                      .scope = Scope::SubGroup,
                      .evaluate = [=](const CollectiveCall& call) { return checkBlock(call, isWrite); },
                      .extension = kIntelSubGroups};
  };
  static const Collective kRead = declared("a block read", false), kWrite = declared("a block write", true);
  return writes ? kWrite : kRead;
}

}  // namespace clv::builtins
