// The atomics of OpenCL C 1.x, and those that 2.0 took from C11.
#include <utility>

#include "reference/frontend/builtin_calls.h"

namespace clv::frontend {

using ir::AtomicOp;
using ir::Op;
using ir::Operand;

namespace {

constexpr const char* kSection = "Atomic Functions";

constexpr std::pair<const char*, AtomicOp> kUpdates[] = {
    {"add", AtomicOp::Add}, {"sub", AtomicOp::Sub}, {"min", AtomicOp::Min}, {"max", AtomicOp::Max},
    {"and", AtomicOp::And}, {"or", AtomicOp::Or},   {"xor", AtomicOp::Xor}};

// Relaxed, and for the whole device.
ir::Instruction atomic(const CallSite& call, AtomicOp op, Operand operand) {
  const ValueType type = call.pointeeOf(0);
  if (isFloat(type.scalar) && op > AtomicOp::Max)
    throw Inexpressible(call.callee.name + " on a " + nameOf(type));
  return {.op = Op::Atomic,
          .variant = static_cast<uint8_t>(op),
          .flags = call.resultUsed && op != AtomicOp::Store ? ir::kResultUsed : uint16_t{0},
          .type = type,
          .a = call.arguments[0],
          .b = operand,
          .detail = ir::kNoOperand};
}

void addLegacy(LoweringTable& table, const std::string& stem, bool extended, const Lowering& lowering) {
  table.add({"atomic_" + stem, kSection, "", 110}, lowering);
  table.add({"atom_" + stem, kSection,
             extended ? "cl_khr_global_int32_extended_atomics" : "cl_khr_global_int32_base_atomics"},
            lowering);
}

void addLegacyAtomics(LoweringTable& table) {
  const auto withArgument = [](AtomicOp op) {
    return [op](const CallSite& call) { return call.out.value(atomic(call, op, call.arguments[1])); };
  };
  const auto withOne = [](AtomicOp op) {
    return
        [op](const CallSite& call) { return call.out.value(atomic(call, op, call.out.shared().integer(1))); };
  };
  for (const auto& [stem, op] : kUpdates) addLegacy(table, stem, op > AtomicOp::Sub, withArgument(op));
  addLegacy(table, "xchg", false, withArgument(AtomicOp::Exchange));
  addLegacy(table, "inc", false, withOne(AtomicOp::Add));
  addLegacy(table, "dec", false, withOne(AtomicOp::Sub));
  addLegacy(table, "cmpxchg", false, [](const CallSite& call) {
    ir::Instruction instruction = atomic(call, AtomicOp::CompareExchange, call.arguments[2]);
    instruction.c = call.arguments[1];
    return call.out.value(instruction);
  });
}

// The _explicit forms have their memory orders from argument `firstOrder` on, and then perhaps a scope.
ir::Instruction orderedAtomic(const CallSite& call, AtomicOp op, Operand operand, size_t firstOrder) {
  constexpr uint64_t kRelaxed = 0;
  ir::Instruction instruction = atomic(call, op, operand);
  const std::vector<Operand>& arguments = call.arguments;
  // The order on failure is never stronger than the order on success.
  if (arguments.size() == firstOrder || call.out.shared().exactValue(arguments[firstOrder]) != kRelaxed)
    instruction.flags |= ir::kOrdersMemory;
  const size_t scope = firstOrder + (op == AtomicOp::CompareExchange ? 2 : 1);
  if (scope < arguments.size()) instruction.detail = arguments[scope];
  return instruction;
}

Operand lowerCompareExchange(const CallSite& call, uint16_t weakness) {
  FunctionBuilder& out = call.out;
  const MemoryAccess expected = naturalAccess(out.shared(), call.pointeeOf(1));
  ir::Instruction instruction = orderedAtomic(call, AtomicOp::CompareExchange, call.arguments[2], 3);
  instruction.c = out.load(expected, call.arguments[1]);
  instruction.flags |= ir::kResultUsed | ir::kTellsSuccess | weakness;
  const Operand old = out.value(instruction);
  const Operand stored = out.registers(kBool);
  // On success this rewrites the same bits, which spares a branch.
  out.store(expected, call.arguments[1], out.select(instruction.type, stored, instruction.c, old));
  return stored;
}

Operand lowerTestAndSet(const CallSite& call) {
  FunctionBuilder& out = call.out;
  const Operand set = out.shared().integer(1);
  const ir::Instruction exchange = orderedAtomic(call, AtomicOp::Exchange, set, 1);
  const Operand wasClear = out.equal(exchange.type, out.value(exchange), out.shared().integer(0));
  return out.select(kBool, wasClear, out.shared().integer(0), set);
}

void addC11Atomics(LoweringTable& table) {
  const auto add = [&](const std::string& stem, const Lowering& lowering) {
    table.add({"atomic_" + stem, kSection, "__opencl_c_atomic_order_seq_cst", 200}, lowering);
    table.add({"atomic_" + stem + "_explicit", kSection, "", 200}, lowering);
  };
  const auto withArgument = [](AtomicOp op) {
    return
        [op](const CallSite& call) { return call.out.value(orderedAtomic(call, op, call.arguments[1], 2)); };
  };
  table.add({"atomic_init", kSection, "", 200}, [](const CallSite& call) {
    call.out.store({call.pointeeOf(0), sizeOf(call.pointeeOf(0)), 0}, call.arguments[0], call.arguments[1]);
    return ir::kNoOperand;
  });
  add("load", [](const CallSite& call) {
    return call.out.value(orderedAtomic(call, AtomicOp::Load, ir::kNoOperand, 1));
  });
  add("store", withArgument(AtomicOp::Store));
  add("exchange", withArgument(AtomicOp::Exchange));
  add("compare_exchange_strong", [](const CallSite& call) { return lowerCompareExchange(call, 0); });
  add("compare_exchange_weak", [](const CallSite& call) { return lowerCompareExchange(call, ir::kWeak); });
  for (const auto& [stem, op] : kUpdates) add(std::string("fetch_") + stem, withArgument(op));
  add("flag_test_and_set", lowerTestAndSet);
  add("flag_clear", [](const CallSite& call) {
    return call.out.value(orderedAtomic(call, AtomicOp::Store, call.out.shared().integer(0), 1));
  });
}

}  // namespace

void addAtomicBuiltins(LoweringTable& table) {
  addLegacyAtomics(table);
  addC11Atomics(table);
}

}  // namespace clv::frontend
