// The block reads and writes of cl_intel_subgroups. The sub-group first meets, to check what its members must
// agree on. Then each member makes plain accesses of its own, which the machine checks like any others.
#include "reference/frontend/block_calls.h"

#include "reference/numeric/int_ops.h"

namespace clv::frontend {

using ir::Op;
using ir::Operand;

namespace {

constexpr uint32_t kReadAlignment = 4, kWriteAlignment = 16;

Operand ask(FunctionBuilder& out, ir::Query query) {
  return out.value({.op = Op::Query, .variant = static_cast<uint8_t>(query), .type = kUint});
}

void meet(const CallSite& call, size_t shared, bool writes) {
  builtins::Signature signature{.result = kUint};
  for (size_t i = 0; i < shared; ++i) signature.parameters.push_back(call.typeOf(i));
  std::vector<Operand> arguments = call.arguments;
  arguments.resize(shared);
  callCollective(call.out, builtins::blockAccess(writes), signature, arguments);
}

// For each lane: p[local id + lane * the maximum sub-group size].
std::vector<ir::Instruction> accessesToBuffer(const CallSite& call, ValueType type, bool writes) {
  FunctionBuilder& out = call.out;
  const uint32_t bytes = bytesOf(type.scalar);
  out.effect({.op = Op::RequireObject,
              .type = kNoValue,
              .a = call.arguments[0],
              .b = out.shared().integer(bytes),
              .detail = writes ? kWriteAlignment : kReadAlignment});
  const Operand size = ask(out, ir::Query::MaxSubGroupSize);
  Operand address = out.offset(call.arguments[0], ask(out, ir::Query::SubGroupLocalId), kUint, bytes);
  std::vector<ir::Instruction> accesses;
  for (unsigned lane = 0; lane < type.lanes; ++lane) {
    if (lane > 0) address = out.offset(address, size, kUint, bytes);
    // They have no alias class, since kernels use them on memory of any type.
    accesses.push_back({.op = writes ? Op::Store : Op::Load,
                        .type = {type.scalar, 1},
                        .a = address,
                        .b = writes ? call.arguments.back() + lane : ir::kNoOperand,
                        .detail = bytes});
  }
  return accesses;
}

// For each lane: the member's own bytes of the next row.
std::vector<ir::Instruction> accessesToImage(const CallSite& call, ValueType type, bool writes) {
  FunctionBuilder& out = call.out;
  const auto apply = [&](IntOp op, Operand a, Operand b) {
    return out.value(
        {.op = Op::IntBinary, .variant = static_cast<uint8_t>(op), .type = kUint, .a = a, .b = b});
  };
  const Operand own =
      apply(IntOp::Mul, ask(out, ir::Query::SubGroupLocalId), out.shared().integer(bytesOf(type.scalar)));
  const Operand x = apply(IntOp::Add, call.arguments[1], own);
  std::vector<ir::Instruction> accesses;
  for (unsigned lane = 0; lane < type.lanes; ++lane) {
    const Operand y = apply(IntOp::Add, call.arguments[1] + 1, out.shared().integer(lane));
    accesses.push_back({.op = writes ? Op::ImageWrite : Op::ImageRead,
                        .flags = ir::kRawBytes,
                        .type = {type.scalar, 1},
                        .from = call.typeOf(1),
                        .a = call.arguments[0],
                        .b = out.gather(Scalar::U32, {x, y}),
                        .c = writes ? call.arguments.back() + lane : ir::kNoOperand});
  }
  return accesses;
}

Operand lowerBlockAccess(const CallSite& call, const BlockFunction& function) {
  const bool isOnImage = !call.callee.parameters[0].pointee;
  meet(call, isOnImage ? 2 : 1, function.writes);
  std::vector<Operand> lanes;
  for (const ir::Instruction& access :
       (isOnImage ? accessesToImage : accessesToBuffer)(call, function.type, function.writes)) {
    if (function.writes) {
      call.out.effect(access);
    } else {
      lanes.push_back(call.out.value(access));
    }
  }
  return function.writes ? ir::kNoOperand : call.out.gather(function.type.scalar, lanes);
}

}  // namespace

std::vector<BlockFunction> blockFunctions() {
  const std::string base = builtins::kIntelSubGroups, ofShort = base + "_short", ofChar = base + "_char";
  std::vector<BlockFunction> all;
  const auto add = [&](const char* suffix, Scalar scalar, const std::vector<std::string>& extensions) {
    for (const bool writes : {false, true}) {
      for (const uint8_t lanes : {1, 2, 4, 8, 16}) {
        if (lanes == 16 && scalar != Scalar::U8) break;
        const std::string name = std::string("intel_sub_group_block_") + (writes ? "write" : "read") + suffix;
        all.push_back(
            {lanes == 1 ? name : name + std::to_string(lanes), {scalar, lanes}, writes, extensions});
      }
    }
  };
  add("", Scalar::U32, {base});
  add("_ui", Scalar::U32, {ofShort, ofChar});
  add("_us", Scalar::U16, {ofShort});
  add("_uc", Scalar::U8, {ofChar});
  return all;
}

void addBlockBuiltins(LoweringTable& table) {
  for (const BlockFunction& function : blockFunctions()) {
    table.add({function.name, "Sub-group Read and Write Functions", function.extensions.front(), 120},
              [function](const CallSite& call) { return lowerBlockAccess(call, function); });
  }
}

}  // namespace clv::frontend
