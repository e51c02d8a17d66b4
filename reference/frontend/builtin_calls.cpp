#include "reference/frontend/builtin_calls.h"

#include <map>
#include <utility>

#include "reference/builtins/image.h"
#include "reference/frontend/block_calls.h"

namespace clv::frontend {

using ir::Op;
using ir::Operand;

namespace {

void addWorkItemBuiltins(LoweringTable& table) {
  const auto add = [&](const char* name, ir::Query query, int version = 100, const char* extension = "") {
    table.add({name, "Work-Item Functions", extension, version}, [query](const CallSite& call) {
      return call.out.value({.op = Op::Query,
                             .variant = static_cast<uint8_t>(query),
                             .type = call.resultType(),
                             .a = call.arguments.empty() ? ir::kNoOperand : call.arguments[0]});
    });
  };
  using enum ir::Query;
  add("get_work_dim", WorkDim);
  add("get_global_size", GlobalSize);
  add("get_global_id", GlobalId);
  add("get_local_size", LocalSize);
  add("get_local_id", LocalId);
  add("get_num_groups", NumGroups);
  add("get_group_id", GroupId);
  add("get_global_offset", GlobalOffset, 110);
  add("get_enqueued_local_size", EnqueuedLocalSize, 200);
  add("get_global_linear_id", GlobalLinearId, 200);
  add("get_local_linear_id", LocalLinearId, 200);
  add("get_sub_group_size", SubGroupSize, 200, "cl_khr_subgroups");
  add("get_max_sub_group_size", MaxSubGroupSize, 200, "cl_khr_subgroups");
  add("get_num_sub_groups", NumSubGroups, 200, "cl_khr_subgroups");
  add("get_enqueued_num_sub_groups", EnqueuedNumSubGroups, 200, "cl_khr_subgroups");
  add("get_sub_group_id", SubGroupId, 200, "cl_khr_subgroups");
  add("get_sub_group_local_id", SubGroupLocalId, 200, "cl_khr_subgroups");
}

Operand lowerBarrier(const CallSite& call, builtins::Scope scope) {
  constexpr uint64_t kWorkItemScope = 0, kSubGroupScope = 4;  // Clang's values of memory_scope
  FunctionBuilder& out = call.out;
  Operand flags = call.arguments[0];
  // A memory scope narrower than the group that waits orders nothing across that group.
  const auto ordersNothingAt = [&](uint64_t narrow) {
    const Operand none = out.shared().integer(0);
    if (const auto given = out.shared().exactValue(call.arguments[1])) return *given == narrow ? none : flags;
    return out.select(kUint, out.equal(kUint, call.arguments[1], out.shared().integer(narrow)), none, flags);
  };
  if (call.arguments.size() > 1) {
    flags = ordersNothingAt(kWorkItemScope);
    if (scope == builtins::Scope::WorkGroup) flags = ordersNothingAt(kSubGroupScope);
  }
  return out.value({.op = Op::Barrier, .variant = static_cast<uint8_t>(scope), .type = kNoValue, .a = flags});
}

void addSynchronisationBuiltins(LoweringTable& table) {
  const char* section = "Synchronization Functions";
  const auto ofWorkGroup = [](const CallSite& call) {
    return lowerBarrier(call, builtins::Scope::WorkGroup);
  };
  table.add({"barrier", section}, ofWorkGroup);
  table.add({"work_group_barrier", section, "", 200}, ofWorkGroup);
  table.add({"sub_group_barrier", section, "cl_khr_subgroups", 200},
            [](const CallSite& call) { return lowerBarrier(call, builtins::Scope::SubGroup); });

  // Accesses by different work-items that only a fence could order are reported as a race.
  const auto fence = [](const CallSite& call) {
    return call.out.value({.op = Op::Fence, .type = kNoValue, .a = call.arguments[0]});
  };
  for (const char* name : {"mem_fence", "read_mem_fence", "write_mem_fence"})
    table.add({name, "Legacy Explicit Memory Fence Functions"}, fence);
  table.add({"atomic_work_item_fence", "Atomic Functions", "", 200}, fence);
}

void requirePlainImage(const CallSite& call, size_t arguments) {
  if (call.callee.parameters[0].isMultiSampleImage)
    throw Inexpressible(call.callee.name + " on a multi-sample image");
  if (call.arguments.size() != arguments) throw Inexpressible(call.callee.name + " on a mipmap level");
}

Operand lowerImageRead(const CallSite& call) {
  const bool sampled = call.callee.parameters[1].isSampler;
  const size_t coordinates = sampled ? 2 : 1;
  requirePlainImage(call, coordinates + 1);
  return call.out.value({.op = Op::ImageRead,
                         .type = call.resultType(),
                         .from = call.typeOf(coordinates),
                         .a = call.arguments[0],
                         .b = call.arguments[coordinates],
                         .c = sampled ? call.arguments[1] : ir::kNoOperand});
}

Operand lowerImageWrite(const CallSite& call) {
  requirePlainImage(call, 3);
  call.out.effect({.op = Op::ImageWrite,
                   .type = call.typeOf(2),
                   .from = call.typeOf(1),
                   .a = call.arguments[0],
                   .b = call.arguments[1],
                   .c = call.arguments[2]});
  return ir::kNoOperand;
}

void addImageBuiltins(LoweringTable& table) {
  const char* section = "Image Read and Write Functions";
  for (const std::string suffix : {"f", "i", "ui", "h"}) {
    const char* extension = suffix == "h" ? "cl_khr_fp16" : "__opencl_c_images";
    table.add({"read_image" + suffix, section, extension}, lowerImageRead);
    table.add({"write_image" + suffix, section, extension}, lowerImageWrite);
  }
  const auto addQuery = [&](const char* name, builtins::ImageQuery query, int version = 100) {
    table.add({name, section, "__opencl_c_images", version}, [query](const CallSite& call) {
      requirePlainImage(call, 1);
      return call.out.value({.op = Op::ImageQuery,
                             .variant = static_cast<uint8_t>(query),
                             .type = call.resultType(),
                             .a = call.arguments[0]});
    });
  };
  using Query = builtins::ImageQuery;
  addQuery("get_image_width", Query::Width);
  addQuery("get_image_height", Query::Height);
  addQuery("get_image_depth", Query::Depth);
  addQuery("get_image_dim", Query::Dim);
  addQuery("get_image_array_size", Query::ArraySize, 120);
  addQuery("get_image_channel_data_type", Query::ChannelDataType);
  addQuery("get_image_channel_order", Query::ChannelOrder);
}

Operand lowerPrintf(const CallSite& call) {
  auto& calls = call.out.shared().program().printfCalls;
  calls.push_back({call.argumentTypes});
  return call.out.value({.op = Op::Printf,
                         .type = call.resultType(),
                         .a = call.out.list(call.arguments),
                         .detail = static_cast<uint32_t>(calls.size() - 1)});
}

const LoweringTable& loweringTable() {
  static const LoweringTable kTable = [] {
    LoweringTable table;
    addWorkItemBuiltins(table);
    addMemoryBuiltins(table);
    addSynchronisationBuiltins(table);
    addAtomicBuiltins(table);
    table.add({"printf", "printf", "", 120}, lowerPrintf);
    addImageBuiltins(table);
    addBlockBuiltins(table);
    return table;
  }();
  return kTable;
}

const Lowering* findLowering(std::string_view name) {
  static const auto kByName = [] {
    std::map<std::string_view, const Lowering*> byName;
    const LoweringTable& table = loweringTable();
    for (size_t i = 0; i < table.builtins.size(); ++i) byName[table.builtins[i].name] = &table.lowerings[i];
    return byName;
  }();
  const auto found = kByName.find(name);
  return found == kByName.end() ? nullptr : found->second;
}

builtins::Signature signatureOf(const Prototype& callee) {
  builtins::Signature signature{.result = callee.result.value};
  for (const DeclaredType& parameter : callee.parameters) {
    if (parameter.pointee) {
      signature.secondResult = parameter.pointee;
    } else {
      signature.parameters.push_back(parameter.value);
    }
  }
  return signature;
}

Operand lowerPure(const CallSite& call, const builtins::Builtin& builtin) {
  FunctionBuilder& out = call.out;
  const builtins::Signature signature = signatureOf(call.callee);
  auto& calls = out.shared().program().builtinCalls;
  calls.push_back({&builtin, signature});

  std::vector<Operand> arguments = call.arguments;
  arguments.resize(signature.parameters.size());
  const Operand second = out.registers(signature.secondResult.value_or(kNoValue));
  const Operand result = out.value({.op = Op::Builtin,
                                    .type = signature.result,
                                    .a = out.list(std::move(arguments)),
                                    .b = second,
                                    .detail = static_cast<uint32_t>(calls.size() - 1)});
  if (signature.secondResult)
    out.storePadded(naturalAccess(out.shared(), *signature.secondResult), call.arguments.back(), second);
  return result;
}

}  // namespace

Operand callCollective(FunctionBuilder& out, const builtins::Collective& collective,
                       const builtins::Signature& signature, const std::vector<Operand>& arguments) {
  auto& calls = out.shared().program().collectiveCalls;
  calls.push_back({&collective, signature});
  return out.value({.op = Op::Collective,
                    .type = signature.result,
                    .a = out.list(arguments),
                    .detail = static_cast<uint32_t>(calls.size() - 1)});
}

std::span<const LoweredBuiltin> loweredBuiltins() { return loweringTable().builtins; }

bool isBuiltinName(std::string_view name) {
  // Sources define a vendor's functions for the devices that lack them.
  if (name.starts_with("intel_")) return false;
  return findLowering(name) != nullptr || builtins::findBuiltin(name) != nullptr ||
         builtins::findCollective(name) != nullptr;
}

MemoryAccess naturalAccess(ProgramBuilder& shared, ValueType type) {
  // Clang's tags name a type by its signed form, and let a vector alias anything.
  const Scalar named = isFloat(type.scalar) ? type.scalar : signedOfBits(bitsOf(type.scalar));
  return {type, sizeOf(type), type.lanes > 1 ? uint16_t{0} : shared.aliasClass(nameOf(named))};
}

Operand lowerBuiltinCall(const CallSite& call) {
  const std::string& name = call.callee.name;
  const Lowering* lowering = findLowering(name);
  if (const builtins::Builtin* builtin = builtins::findBuiltin(name);
      builtin != nullptr && lowering == nullptr)
    return lowerPure(call, *builtin);
  // To a driver it is a call, whatever it becomes here.
  for (size_t i = 0; i < call.mayBeUninitialised.size(); ++i) {
    if (call.mayBeUninitialised[i])
      call.out.effect(
          {.op = Op::RequireValue, .type = kNoValue, .from = call.argumentTypes[i], .a = call.arguments[i]});
  }
  if (lowering != nullptr) return (*lowering)(call);
  if (const builtins::Collective* collective = builtins::findCollective(name))
    return callCollective(call.out, *collective, signatureOf(call.callee), call.arguments);
  throw Inexpressible("the builtin " + name);
}

}  // namespace clv::frontend
