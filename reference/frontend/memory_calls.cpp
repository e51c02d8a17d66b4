// Vector loads and stores, address-space functions and async copies.
#include "reference/frontend/builtin_calls.h"

namespace clv::frontend {

using ir::Op;
using ir::Operand;

namespace {

// How a vload or vstore builtin finds its elements.
struct VectorForm {
  bool half = false;
  bool aligned = false;
  std::optional<Rounding> rounding;
};

MemoryAccess accessOf(ProgramBuilder& shared, const VectorForm& form, ValueType inRegisters) {
  if (form.half) {
    // Without cl_khr_fp16 no variable can be a half, so these read storage of any type.
    const ValueType stored{Scalar::F16, inRegisters.lanes};
    return {stored, form.aligned ? sizeOf(stored) : bytesOf(Scalar::F16), 0};
  }
  MemoryAccess access = naturalAccess(shared, {inRegisters.scalar, 1});
  access.type.lanes = inRegisters.lanes;
  return access;
}

// The offset and the pointer are the last two arguments.
Operand addressOf(const CallSite& call, const VectorForm& form, ValueType stored) {
  const size_t pointer = call.arguments.size() - 1;
  const uint32_t stride = form.aligned ? sizeOf(stored) : bytesOf(stored.scalar) * stored.lanes;
  return call.out.offset(call.arguments[pointer], call.arguments[pointer - 1], call.typeOf(pointer - 1),
                         stride);
}

Operand convertHalf(FunctionBuilder& out, ValueType from, ValueType to, Operand value,
                    std::optional<Rounding> rounding) {
  // The embedded profile may flush here, and truncate by default.
  const bool embedded = out.shared().program().floats.embedded;
  if (!rounding && !embedded) rounding = Rounding::NearestEven;
  return out.value({.op = Op::Convert,
                    .variant = static_cast<uint8_t>(rounding ? 1 + static_cast<int>(*rounding) : 0),
                    .flags = embedded ? uint16_t{0} : ir::kKeepsSubnormals,
                    .type = to,
                    .from = from,
                    .a = value});
}

Operand lowerVectorLoad(const CallSite& call, const VectorForm& form) {
  FunctionBuilder& out = call.out;
  const MemoryAccess access = accessOf(out.shared(), form, call.resultType());
  const Operand address = addressOf(call, form, access.type);
  const Operand loaded = form.aligned ? out.loadPadded(access, address) : out.load(access, address);
  return form.half ? convertHalf(out, access.type, call.resultType(), loaded, std::nullopt) : loaded;
}

Operand lowerVectorStore(const CallSite& call, const VectorForm& form) {
  FunctionBuilder& out = call.out;
  const MemoryAccess access = accessOf(out.shared(), form, call.typeOf(0));
  const Operand address = addressOf(call, form, access.type);
  Operand stored = call.arguments[0];
  if (form.half) stored = convertHalf(out, call.typeOf(0), access.type, stored, form.rounding);
  if (form.aligned) {
    out.storePadded(access, address, stored);
  } else {
    out.store(access, address, stored);
  }
  return ir::kNoOperand;
}

void addVectorBuiltins(LoweringTable& table) {
  const auto add = [&](const std::string& name, const VectorForm& form) {
    const auto lower = name.starts_with("vload") ? lowerVectorLoad : lowerVectorStore;
    table.add({name, "Vector Data Load and Store Functions"},
              [lower, form](const CallSite& call) { return lower(call, form); });
  };
  const auto addHalf = [&](const std::string& stem, bool aligned) {
    add("vload" + stem, {true, aligned});
    add("vstore" + stem, {true, aligned});
    add("vstore" + stem + "_rte", {true, aligned, Rounding::NearestEven});
    add("vstore" + stem + "_rtz", {true, aligned, Rounding::TowardZero});
    add("vstore" + stem + "_rtp", {true, aligned, Rounding::Up});
    add("vstore" + stem + "_rtn", {true, aligned, Rounding::Down});
  };
  addHalf("_half", false);
  for (const std::string width : {"2", "3", "4", "8", "16"}) {
    add("vload" + width, {});
    add("vstore" + width, {});
    addHalf("_half" + width, false);
    addHalf("a_half" + width, true);
  }
}

Operand pointsInto(const CallSite& call, ir::Space space) {
  FunctionBuilder& out = call.out;
  const Operand actual = out.value({.op = Op::SpaceOf, .type = kUint, .a = call.arguments[0]});
  return out.equal(kUint, actual, out.shared().integer(static_cast<uint64_t>(space)));
}

// The specification asks only for flags that are valid for the pointer, so both may be set.
Operand lowerGetFence(const CallSite& call) {
  FunctionBuilder& out = call.out;
  const auto atLeast = [&](uint64_t flags) {
    return out.shared().constant(Lane::ints({flags, ir::kLocalFence | ir::kGlobalFence}));
  };
  const Operand other =
      out.select(kUint, pointsInto(call, ir::Space::Local), atLeast(ir::kLocalFence), atLeast(0));
  return out.select(kUint, pointsInto(call, ir::Space::Global), atLeast(ir::kGlobalFence), other);
}

void addAddressSpaceBuiltins(LoweringTable& table) {
  const auto add = [&](const char* name, const Lowering& lowering) {
    table.add({name, "Address Space Qualifier Functions", "__opencl_c_generic_address_space", 200}, lowering);
  };
  const auto castTo = [](ir::Space space) {
    return [space](const CallSite& call) {
      ProgramBuilder& shared = call.out.shared();
      // The result is null unless the device "can cast" the pointer. One with a single flat memory always
      // can, and the CTS never asks for null.
      const Operand ofOtherSpace =
          call.out.select(shared.addressType(), pointsInto(call, ir::Space::Generic), shared.integer(0),
                          shared.constant(Lane::unknown(Cause::ImplementationDefined)));
      return call.out.select(shared.addressType(), pointsInto(call, space), call.arguments[0], ofOtherSpace);
    };
  };
  add("to_global", castTo(ir::Space::Global));
  add("to_local", castTo(ir::Space::Local));
  add("to_private", castTo(ir::Space::Private));
  add("get_fence", lowerGetFence);
}

Operand lowerAsyncCopy(const CallSite& call) {
  FunctionBuilder& out = call.out;
  const std::vector<Operand>& arguments = call.arguments;
  // A stride applies to the global side.
  const Operand one = out.shared().integer(1);
  const Operand stride = arguments.size() == 5 ? arguments[3] : one;
  const bool toLocal = call.callee.parameters[0].space == ir::Space::Local;
  return out.value({.op = Op::AsyncCopy,
                    .type = call.resultType(),
                    .from = padded(call.pointeeOf(0)),
                    .detail = out.list({arguments[0], arguments[1], arguments[2], toLocal ? one : stride,
                                        toLocal ? stride : one, arguments.back()})});
}

Operand lowerWaitEvents(const CallSite& call) {
  return call.out.value({.op = Op::WaitEvents,
                         .type = kNoValue,
                         .from = call.out.shared().addressType(),
                         .a = call.arguments[0],
                         .b = call.arguments[1]});
}

}  // namespace

void addMemoryBuiltins(LoweringTable& table) {
  addVectorBuiltins(table);
  addAddressSpaceBuiltins(table);
  const char* section = "Async Copies and Prefetch";
  table.add({"async_work_group_copy", section}, lowerAsyncCopy);
  table.add({"async_work_group_strided_copy", section, "", 110}, lowerAsyncCopy);
  table.add({"wait_group_events", section}, lowerWaitEvents);
  // By its definition, it does not affect the behaviour of a kernel.
  table.add({"prefetch", section}, [](const CallSite&) { return ir::kNoOperand; });
}

}  // namespace clv::frontend
