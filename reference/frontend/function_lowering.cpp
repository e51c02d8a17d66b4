// One LLVM function as a function of our IR.
//
// The IR keeps open what a driver may choose. An uninitialised variable or a missing `return` is a Void
// constant, a NaN constant is any NaN, and `a * b + c` is a Mul and an Add that the machine may contract. A
// 3-vector in memory has four lanes, and a store leaves the fourth Void, as a struct's copy does its
// padding. `Undefined` and `Unspecified` mark what Clang's code would hide, and count only if they are
// reached.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

#include <numeric>

#include "reference/frontend/builtin_calls.h"
#include "reference/frontend/exchange_loops.h"
#include "reference/frontend/joins.h"
#include "reference/frontend/llvm_queries.h"
#include "reference/frontend/module_lowering.h"
#include "reference/frontend/padding.h"
#include "reference/frontend/prepare.h"

namespace clv::frontend {
namespace {

using ir::Op;
using ir::Operand;
using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;
using Llvm = llvm::Instruction;

template <typename Enum>
uint8_t variantOf(Enum value) {
  return static_cast<uint8_t>(value);
}

ValueType withSign(ValueType type) { return {signedOfBits(bitsOf(type.scalar)), type.lanes}; }

class FunctionLowering {
 public:
  FunctionLowering(llvm::Function& source, ModuleLowering& module, ir::Function& function)
      : source_(source),
        module_(module),
        shared_(module.builder()),
        function_(function),
        out_(shared_, function),
        preparation_(prepare(source, module.attempt())) {}

  void run() {
    if (preparation_.irreducible)
      module_.attempt().notPortable.give("the control flow of " + function_.name + " is irreducible");
    // In this order a value is lowered before its uses, phis apart.
    const llvm::ReversePostOrderTraversal<const llvm::Function*> order(&source_);
    for (const llvm::BasicBlock* block : order) {
      blocks_.try_emplace(block, blocks_.size());
      for (const llvm::PHINode& phi : block->phis()) reserve(phi);
    }
    const auto live = liveBlocks(source_);
    if (const llvm::DISubprogram* scope = source_.getSubprogram())
      out_.setLocation(shared_.location(scope->getFilename(), scope->getLine(), 1));
    for (const llvm::BasicBlock* block : order) {
      function_.blocks.push_back(
          {.start = static_cast<uint32_t>(function_.code.size()),
           .countsForCoverage = live.contains(block) && !isa<llvm::UnreachableInst>(block->getTerminator())});
      if (block->isEntryBlock()) lowerParameters();
      for (const Llvm& instruction : *block) lowerOrReport(instruction);
    }
    findJoins(function_);
    markExchangeLoops(function_);
  }

 private:
  ValueType typeOf(const llvm::Value* value) const { return module_.typeOf(value->getType()); }

  Operand operand(const llvm::Value* value) {
    if (const auto* constant = dyn_cast<llvm::Constant>(value))
      return module_.constant(*constant, out_.location());
    const auto found = operands_.find(value);
    if (found != operands_.end()) return found->second;
    typeOf(value);  // says what is wrong with it
    throw Inexpressible("a variable that is used outside its scope");
  }

  // Gives registers to a value that no instruction of ours defines. If its type has none, its uses report
  // that.
  void reserve(const llvm::Value& value) {
    try {
      operands_[&value] = out_.registers(typeOf(&value));
    } catch (const Inexpressible&) {
      operands_.erase(&value);
    }
  }

  void lowerParameters() {
    for (const llvm::Argument& argument : source_.args()) {
      reserve(argument);
      if (!operands_.count(&argument)) {
        function_.parameters.push_back({out_.registers(kUint), kUint});
        continue;
      }
      function_.parameters.push_back(
          {operand(&argument), typeOf(&argument), argument.hasNoAliasAttr() && !argument.hasStructRetAttr()});
      requirePromisedObject(argument);
    }
    // A kernel's struct is already the work-item's own, unless another kernel calls it.
    if (source_.use_empty()) return;
    for (const llvm::Argument& argument : source_.args()) {
      if (!argument.hasByValAttr()) continue;
      const uint64_t size = module_.layout().getTypeAllocSize(argument.getParamByValType());
      const Operand copy = startVariable(addVariable(argument, size, argument.getParamAlign().valueOrOne()));
      out_.effect({.op = Op::Copy,
                   .type = kNoValue,
                   .from = {Scalar::U64},
                   .a = copy,
                   .b = operand(&argument),
                   .c = shared_.integer(size),
                   .detail = 1});
      operands_[&argument] = copy;
    }
  }

  // As by `int a[static 4]`, or the attribute `nonnull`.
  void requirePromisedObject(const llvm::Argument& argument) {
    const uint64_t bytes = argument.getType()->isPointerTy() ? argument.getDereferenceableBytes() : 0;
    if (bytes == 0 && !argument.hasAttribute(llvm::Attribute::NonNull)) return;
    out_.effect({.op = Op::RequireObject,
                 .type = kNoValue,
                 .a = operand(&argument),
                 .b = shared_.integer(bytes),
                 .detail = static_cast<uint32_t>(argument.getParamAlign().valueOrOne().value())});
  }

  void lowerOrReport(const Llvm& instruction) {
    if (const llvm::DILocation* at = instruction.getDebugLoc().get(); at && at->getLine() != 0)
      out_.setLocation(
          shared_.location(at->getFilename(), at->getLine(), at->getColumn(), expressionOf(instruction)));
    try {
      const Operand result = instruction.isTerminator() ? lowerTerminator(instruction) : lower(instruction);
      if (result != ir::kNoOperand) operands_[&instruction] = result;
    } catch (const Inexpressible& what) {
      out_.report(Op::Unsupported, what.what());
      if (instruction.isTerminator()) out_.effect({.op = Op::Unreachable, .type = kNoValue});
      reserve(instruction);
    }
  }

  Operand lower(const Llvm& instruction) {
    if (rearrangesLanes(&instruction)) return lowerRearrangement(instruction);
    if (const auto* conversion = dyn_cast<llvm::CastInst>(&instruction)) return lowerCast(*conversion);
    if (const std::optional<IntOp> op = intOpOf(instruction.getOpcode())) {
      const bool traps = *op <= IntOp::Mul && instruction.hasNoSignedWrap();
      const bool isExact = *op == IntOp::SDiv && instruction.isExact();
      return apply(instruction, {.op = Op::IntBinary,
                                 .variant = variantOf(*op),
                                 .flags = traps     ? ir::kNoSignedWrap
                                          : isExact ? ir::kExact
                                                    : uint16_t{0}});
    }
    switch (instruction.getOpcode()) {
      case Llvm::PHI: return ir::kNoOperand;
      case Llvm::FAdd: return lowerFloat(instruction, FloatOp::Add);
      case Llvm::FSub: return lowerFloat(instruction, FloatOp::Sub);
      case Llvm::FMul: return lowerFloat(instruction, FloatOp::Mul);
      case Llvm::FDiv: return lowerFloat(instruction, FloatOp::Div);
      case Llvm::FNeg: return apply(instruction, {.op = Op::FloatNegate});
      case Llvm::ICmp:
        return apply(instruction,
                     {.op = Op::IntCompare,
                      .variant = variantOf(intPredicateOf(cast<llvm::CmpInst>(instruction).getPredicate()))});
      case Llvm::FCmp:
        return apply(instruction, {.op = Op::FloatCompare,
                                   .variant = variantOf(cast<llvm::CmpInst>(instruction).getPredicate())});
      case Llvm::Select: return apply(instruction, {.op = Op::Select});
      case Llvm::ExtractElement:
        return apply(instruction,
                     {.op = Op::ExtractLane, .c = variantOf(typeOf(instruction.getOperand(1)).scalar)});
      case Llvm::InsertElement:
        return apply(instruction, {.op = Op::InsertLane}, typeOf(instruction.getOperand(2)));
      case Llvm::Freeze: return lowerPlaceholder(instruction);
      case Llvm::Alloca: return lowerAlloca(cast<llvm::AllocaInst>(instruction));
      case Llvm::GetElementPtr: return lowerAddress(cast<llvm::GetElementPtrInst>(instruction));
      case Llvm::Load: {
        const auto& load = cast<llvm::LoadInst>(instruction);
        return out_.loadPadded(accessOf(load, &load, load.getAlign()), operand(load.getPointerOperand()));
      }
      case Llvm::Store: {
        const auto& store = cast<llvm::StoreInst>(instruction);
        const MemoryAccess access = accessOf(store, store.getValueOperand(), store.getAlign());
        out_.storePadded(access, operand(store.getPointerOperand()), operand(store.getValueOperand()));
        return ir::kNoOperand;
      }
      case Llvm::Call: return lowerCall(cast<llvm::CallInst>(instruction));
      default: throw Inexpressible(std::string("LLVM's instruction ") + instruction.getOpcodeName());
    }
  }

  // Completes `lowered` with the instruction's type and operands. `from` is by default the first one's type.
  Operand apply(const Llvm& instruction, ir::Instruction lowered, std::optional<ValueType> from = {}) {
    lowered.type = typeOf(&instruction);
    lowered.from = from.value_or(typeOf(instruction.getOperand(0)));
    Operand* const slots[] = {&lowered.a, &lowered.b, &lowered.c};
    for (unsigned i = 0; i < instruction.getNumOperands(); ++i)
      *slots[i] = operand(instruction.getOperand(i));
    return out_.value(lowered);
  }

  Operand lowerFloat(const Llvm& instruction, FloatOp op) {
    const Attempt& attempt = module_.attempt();
    const auto noted = attempt.mayContract.find(pointOf(instruction));
    // It is not settled whether the pragma overrides -cl-mad-enable.
    const bool off = noted != attempt.mayContract.end() && !noted->second && !attempt.hasForeignPragma &&
                     !attempt.program.floats.madEnable;
    return apply(
        instruction,
        {.op = Op::FloatBinary, .variant = variantOf(op), .flags = off ? ir::kNoContraction : uint16_t{0}});
  }

  Operand lowerCast(const llvm::CastInst& conversion) {
    const ValueType from = typeOf(conversion.getOperand(0)), to = typeOf(&conversion);
    const Operand value = operand(conversion.getOperand(0));
    const auto emit = [&](Op op, ValueType source, ValueType result, Operand a) {
      return out_.value({.op = op, .type = result, .from = source, .a = a});
    };
    switch (conversion.getOpcode()) {
      case Llvm::SExt: return emit(Op::SignExtend, from, to, value);
      case Llvm::FPToSI: return emit(Op::Convert, from, withSign(to), value);
      case Llvm::FPTrunc:
        return out_.value({.op = Op::Convert,
                           .flags = isProduct(conversion.getOperand(0)) ? ir::kOfProduct : uint16_t{0},
                           .type = to,
                           .from = from,
                           .a = value});
      case Llvm::FPToUI:
      case Llvm::FPExt: return emit(Op::Convert, from, to, value);
      case Llvm::SIToFP:
      case Llvm::UIToFP: {
        const bool isSigned = conversion.getOpcode() == Llvm::SIToFP;
        if (from.scalar != Scalar::Bool)
          return emit(Op::Convert, isSigned ? withSign(from) : from, to, value);
        const ValueType wide{Scalar::U32, from.lanes};
        return emit(Op::Convert, withSign(wide), to,
                    emit(isSigned ? Op::SignExtend : Op::ZeroExtend, from, wide, value));
      }
      default: break;
    }
    if (from.lanes != to.lanes) {
      if (from.scalar == Scalar::Bool || to.scalar == Scalar::Bool)
        throw Inexpressible("a vector of bool as bits");
      return emit(Op::Repack, from, to, value);
    }
    if (from == to) return value;
    if (bitsOf(from.scalar) == bitsOf(to.scalar)) return emit(Op::Move, from, to, value);
    return emit(bitsOf(from.scalar) > bitsOf(to.scalar) ? Op::Truncate : Op::ZeroExtend, from, to, value);
  }

  std::vector<Operand> lanesOf(const llvm::Value* vector) {
    if (const auto found = scattered_.find(vector); found != scattered_.end()) return found->second;
    std::vector<Operand> lanes(typeOf(vector).lanes);
    std::iota(lanes.begin(), lanes.end(), operand(vector));
    return lanes;
  }

  // A chain of these, such as a vector literal, becomes at most one Gather.
  Operand lowerRearrangement(const Llvm& instruction) {
    const Scalar scalar = typeOf(&instruction).scalar;
    std::vector<Operand> lanes = lanesOf(instruction.getOperand(0));
    const auto index = [&](unsigned i) {
      return cast<llvm::ConstantInt>(instruction.getOperand(i))->getZExtValue();
    };
    if (isa<llvm::ExtractElementInst>(instruction)) return lanes[index(1)];
    if (const auto* shuffle = dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
      std::vector<Operand> sources = std::exchange(lanes, {});
      if (!isa<llvm::UndefValue>(shuffle->getOperand(1)))
        llvm::append_range(sources, lanesOf(shuffle->getOperand(1)));
      // An unsigned comparison also catches -1, the mask's undefined lane.
      for (const size_t source : shuffle->getShuffleMask())
        lanes.push_back(source < sources.size()
                            ? sources[source]
                            : shared_.constant(Lane::voided(Cause::Padding, out_.location())));
    } else {
      lanes[index(2)] = operand(instruction.getOperand(1));
    }
    if (!llvm::all_of(instruction.users(), rearrangesLanes)) return out_.gather(scalar, lanes);
    scattered_[&instruction] = std::move(lanes);
    return ir::kNoOperand;
  }

  Operand lowerMark(const Llvm& placeholder, const VariableMark& mark) {
    if (mark.op == Op::Restrict) return apply(placeholder, {.op = mark.op, .detail = mark.number});
    const Operand address = mark.op == Op::Seal ? operand(placeholder.getOperand(0)) : ir::kNoOperand;
    out_.effect({.op = mark.op, .type = kNoValue, .a = address, .detail = mark.number});
    return ir::kNoOperand;
  }

  Operand lowerPlaceholder(const Llvm& instruction) {
    if (const auto found = preparation_.pitfalls.find(&instruction); found != preparation_.pitfalls.end()) {
      out_.report(found->second.op, found->second.message);
      return ir::kNoOperand;
    }
    if (const auto found = preparation_.marks.find(&instruction); found != preparation_.marks.end())
      return lowerMark(instruction, found->second);
    const auto found = preparation_.voids.find(&instruction);
    if (found == preparation_.voids.end()) throw Inexpressible("LLVM's instruction freeze");
    if (instruction.use_empty()) return ir::kNoOperand;
    return shared_.constant(
        std::vector(typeOf(&instruction).lanes, Lane::voided(found->second, out_.location())));
  }

  uint32_t addVariable(const llvm::Value& address, uint64_t size, llvm::Align alignment) {
    function_.variables.push_back({.name = address.getName().split('.').first.str(),
                                   .size = size,
                                   .alignment = alignment.value(),
                                   .location = out_.location()});
    return variables_[&address] = static_cast<uint32_t>(function_.variables.size() - 1);
  }

  Operand startVariable(uint32_t variable, Operand address = ir::kNoOperand) {
    function_.variables[variable].location = out_.location();
    return out_.value(
        {.op = Op::StartVariable, .type = shared_.addressType(), .result = address, .detail = variable});
  }

  Operand lowerAlloca(const llvm::AllocaInst& alloca) {
    if (!alloca.isStaticAlloca() || alloca.isArrayAllocation())
      throw Inexpressible("an array of variable length");
    const uint32_t variable =
        addVariable(alloca, module_.layout().getTypeAllocSize(alloca.getAllocatedType()), alloca.getAlign());
    const bool scoped = llvm::any_of(alloca.users(), [](const llvm::User* user) {
      return isIntrinsic(user, llvm::Intrinsic::lifetime_start);
    });
    return scoped ? out_.registers(shared_.addressType()) : startVariable(variable);
  }

  Operand lowerLifetime(const llvm::IntrinsicInst& marker) {
    const llvm::Value* address = marker.getArgOperand(marker.arg_size() - 1)->stripPointerCasts();
    const auto found = variables_.find(address);
    if (found == variables_.end()) throw Inexpressible("the lifetime of an object that is no variable");
    if (marker.getIntrinsicID() == llvm::Intrinsic::lifetime_start) {
      startVariable(found->second, operand(address));
    } else {
      out_.effect({.op = Op::EndVariable, .type = kNoValue, .detail = found->second});
    }
    return ir::kNoOperand;
  }

  // Each index moves the pointer, and may confine it to the array or the member that it then points to.
  Operand lowerAddress(const llvm::GetElementPtrInst& address) {
    if (address.getType()->isVectorTy()) throw Inexpressible("a vector of pointers");
    const llvm::DataLayout& layout = module_.layout();
    Operand pointer = operand(address.getPointerOperand());
    unsigned remaining = address.getNumIndices();
    for (auto step = llvm::gep_type_begin(address); remaining-- > 0; ++step) {
      llvm::Type* reached = step.getIndexedType();
      const uint64_t size = layout.getTypeAllocSize(reached);
      const bool entersArray = remaining > 0 && reached->isArrayTy();
      const llvm::Value* index = step.getOperand();
      if (llvm::StructType* record = step.getStructTypeOrNull()) {
        const auto member = static_cast<unsigned>(cast<llvm::ConstantInt>(index)->getZExtValue());
        const uint64_t bytes = layout.getStructLayout(record)->getElementOffset(member);
        pointer = out_.offset(pointer, shared_.integer(bytes), {Scalar::I64}, 1,
                              entersArray || member > 0 ? size : 0);
      } else {
        const bool confines = entersArray && !isWholeVariable(address.getPointerOperand(), index, size);
        pointer = out_.offset(pointer, operand(index), withSign(typeOf(index)), size, confines ? size : 0);
      }
    }
    return pointer;
  }

  // Then the variable's own bounds say it all.
  bool isWholeVariable(const llvm::Value* base, const llvm::Value* index, uint64_t size) const {
    const auto variable = variables_.find(base);
    const auto* constant = dyn_cast<llvm::Constant>(index);
    return constant && constant->isNullValue() && variable != variables_.end() &&
           function_.variables[variable->second].size == size;
  }

  MemoryAccess accessOf(const Llvm& access, const llvm::Value* value, llvm::Align alignment) {
    if (access.isAtomic()) throw Inexpressible("one of Clang's own atomic builtins");
    return {typeOf(value), static_cast<uint32_t>(alignment.value()),
            module_.aliasClassOf(access.getMetadata(llvm::LLVMContext::MD_tbaa)),
            access.hasMetadata(llvm::LLVMContext::MD_range)};
  }

  Operand lowerCall(const llvm::CallInst& call) {
    if (const auto* intrinsic = dyn_cast<llvm::IntrinsicInst>(&call)) return lowerIntrinsic(*intrinsic);
    const llvm::Function* callee = call.getCalledFunction();
    if (const auto* assembly = dyn_cast<llvm::InlineAsm>(call.getCalledOperand())) {
      // With no text and no operand it only holds the optimiser back.
      if (assembly->getAsmString().empty() && call.arg_empty() && call.getType()->isVoidTy())
        return ir::kNoOperand;
      throw Inexpressible("inline assembly");
    }
    if (!callee) throw Inexpressible("a call through a pointer");
    if (!callee->isDeclaration()) {
      std::vector<Operand> arguments;
      for (const llvm::Value* argument : call.args()) arguments.push_back(operand(argument));
      return out_.value({.op = Op::Call,
                         .flags = call.use_empty() ? uint16_t{0} : ir::kResultUsed,
                         .type = typeOf(&call),
                         .a = out_.list(std::move(arguments)),
                         .detail = module_.indexOf(*callee)});
    }
    const std::string symbol = callee->getName().str();
    if (symbol == "__translate_sampler_initializer") return operand(call.getArgOperand(0));
    // Clang calls these three without declaring them.
    if (symbol == "__to_global" || symbol == "__to_local" || symbol == "__to_private")
      return lowerBuiltin(call, {.name = symbol.substr(2)});
    const auto found = module_.attempt().prototypes.find(symbol);
    if (found == module_.attempt().prototypes.end()) throw Inexpressible("the builtin " + symbol);
    if (found->second.declaredBySource)
      throw Inexpressible("the source's own declaration of " + found->second.name);
    return lowerBuiltin(call, found->second);
  }

  Operand lowerBuiltin(const llvm::CallInst& call, const Prototype& callee) {
    CallSite site{.out = out_, .callee = callee, .resultUsed = !call.use_empty()};
    for (const llvm::Value* argument : call.args()) {
      site.arguments.push_back(operand(argument));
      site.argumentTypes.push_back(typeOf(argument));
      site.mayBeUninitialised.push_back(!argument->getType()->isPointerTy() &&
                                        !isa<llvm::Constant>(argument));
    }
    return lowerBuiltinCall(site);
  }

  // A struct of scalars is assigned as those types, and a compiler may take the members to alias no others.
  bool copyAsMembers(const llvm::MemTransferInst& copy, llvm::Align alignment) {
    constexpr unsigned kMostMembers = 16;
    const llvm::MDNode* list = copy.getMetadata(llvm::LLVMContext::MD_tbaa_struct);
    if (list == nullptr || list->getNumOperands() > 3 * kMostMembers) return false;
    const auto numberAt = [&](unsigned i) {
      return llvm::mdconst::extract<llvm::ConstantInt>(list->getOperand(i))->getZExtValue();
    };
    std::vector<std::pair<uint64_t, MemoryAccess>> members;
    for (unsigned i = 0; i < list->getNumOperands(); i += 3) {
      const uint16_t type =
          module_.aliasClassOf(llvm::dyn_cast_or_null<llvm::MDNode>(list->getOperand(i + 2)));
      const uint64_t offset = numberAt(i), bytes = numberAt(i + 1);
      if (type == 0 || bytes > sizeof(uint64_t)) return false;
      members.push_back({offset,
                         {{unsignedOfBits(bytes * 8)},
                          static_cast<uint32_t>(llvm::commonAlignment(alignment, offset).value()),
                          type}});
    }
    for (const auto& [offset, access] : members) {
      const auto within = [&, bytes = shared_.integer(offset)](const llvm::Value* base) {
        return out_.offset(operand(base), bytes, {Scalar::U64}, 1);
      };
      const Operand value = out_.load(access, within(copy.getRawSource()));
      out_.store(access, within(copy.getRawDest()), value);
    }
    return true;
  }

  Operand lowerCopyOrFill(const llvm::MemIntrinsic& block) {
    llvm::Align alignment = block.getDestAlign().valueOrOne();
    const auto* copy = dyn_cast<llvm::MemTransferInst>(&block);
    if (copy) alignment = std::min(alignment, copy->getSourceAlign().valueOrOne());
    const Operand target = operand(block.getArgOperand(0));
    if (!copy || !copyAsMembers(*copy, alignment)) {
      out_.effect({.op = copy ? Op::Copy : Op::Fill,
                   .type = kNoValue,
                   .from = typeOf(block.getLength()),
                   .a = target,
                   .b = operand(block.getArgOperand(1)),
                   .c = operand(block.getLength()),
                   .detail = static_cast<uint32_t>(alignment.value())});
    }
    for (const Gap& gap : paddingOf(block, module_.layout())) {
      out_.effect({.op = Op::Fill,
                   .type = kNoValue,
                   .from = {Scalar::U64},
                   .a = out_.offset(target, shared_.integer(gap.offset), {Scalar::U64}, 1),
                   .b = shared_.constant(Lane::voided(Cause::Padding, out_.location())),
                   .c = shared_.integer(gap.bytes)});
    }
    return ir::kNoOperand;
  }

  Operand lowerIntrinsic(const llvm::IntrinsicInst& call) {
    const auto argument = [&](unsigned i) { return operand(call.getArgOperand(i)); };
    if (call.isLifetimeStartOrEnd()) return lowerLifetime(call);
    if (const auto* block = dyn_cast<llvm::MemIntrinsic>(&call)) return lowerCopyOrFill(*block);
    if (const char* name = builtinOf(call.getIntrinsicID())) {
      const DeclaredType type{typeOf(&call)};
      return lowerBuiltin(call, {name, type, std::vector(call.arg_size(), type)});
    }
    switch (call.getIntrinsicID()) {
      case llvm::Intrinsic::fmuladd: {
        const auto binary = [&](FloatOp op, Operand a, Operand b) {
          return out_.value(
              {.op = Op::FloatBinary, .variant = variantOf(op), .type = typeOf(&call), .a = a, .b = b});
        };
        const Operand product = binary(FloatOp::Mul, argument(0), argument(1));
        return binary(FloatOp::Add, product, argument(2));
      }
      case llvm::Intrinsic::expect:
      case llvm::Intrinsic::expect_with_probability: return argument(0);
      case llvm::Intrinsic::bswap: return out_.swapBytes(typeOf(&call), argument(0));
      default: throw Inexpressible("the intrinsic " + call.getCalledFunction()->getName().str());
    }
  }

  uint32_t edge(const Llvm& terminator, const llvm::BasicBlock* target) {
    ir::Edge added{.block = blocks_.lookup(target)};
    for (const llvm::PHINode& phi : target->phis()) {
      const Operand to = operand(&phi), from = operand(phi.getIncomingValueForBlock(terminator.getParent()));
      for (unsigned lane = 0; to != from && lane < typeOf(&phi).lanes; ++lane)
        added.copies.push_back({to + lane, from + lane});
    }
    function_.edges.push_back(std::move(added));
    return static_cast<uint32_t>(function_.edges.size() - 1);
  }

  Operand lowerTerminator(const Llvm& terminator) {
    ir::Instruction lowered{.op = Op::Unreachable, .type = kNoValue};
    if (const auto* branch = dyn_cast<llvm::BranchInst>(&terminator)) {
      lowered.op = branch->isConditional() ? Op::Branch : Op::Jump;
      lowered.detail = edge(terminator, branch->getSuccessor(0));
      if (branch->isConditional()) {
        edge(terminator, branch->getSuccessor(1));
        lowered.a = operand(branch->getCondition());
      }
    } else if (const auto* choice = dyn_cast<llvm::SwitchInst>(&terminator)) {
      lowered = {.op = Op::Switch,
                 .type = kNoValue,
                 .from = typeOf(choice->getCondition()),
                 .a = operand(choice->getCondition()),
                 .detail = static_cast<uint32_t>(function_.switches.size())};
      ir::SwitchTable table{.defaultEdge = edge(terminator, choice->getDefaultDest())};
      for (const auto& entry : choice->cases())
        table.cases.push_back(
            {entry.getCaseValue()->getZExtValue(), edge(terminator, entry.getCaseSuccessor())});
      function_.switches.push_back(std::move(table));
    } else if (const auto* exit = dyn_cast<llvm::ReturnInst>(&terminator)) {
      lowered.op = Op::Return;
      if (const llvm::Value* value = exit->getReturnValue()) {
        lowered.type = typeOf(value);
        lowered.a = operand(value);
      }
    } else if (!isa<llvm::UnreachableInst>(terminator)) {
      throw Inexpressible(std::string("LLVM's instruction ") + terminator.getOpcodeName());
    }
    out_.effect(lowered);
    return ir::kNoOperand;
  }

  llvm::Function& source_;
  ModuleLowering& module_;
  ProgramBuilder& shared_;
  ir::Function& function_;
  FunctionBuilder out_;
  const Preparation preparation_;
  llvm::DenseMap<const llvm::BasicBlock*, uint32_t> blocks_;
  llvm::DenseMap<const llvm::Value*, Operand> operands_;
  llvm::DenseMap<const llvm::Value*, std::vector<Operand>> scattered_;  // vectors that need no registers
  llvm::DenseMap<const llvm::Value*, uint32_t> variables_;
};

}  // namespace

ir::Function lowerFunction(llvm::Function& source, ModuleLowering& module) {
  ir::Function function{.name = source.getName().str()};
  if (source.onlyReadsMemory())
    function.purity = source.doesNotAccessMemory() ? ir::Purity::UsesNothing : ir::Purity::ChangesNothing;
  FunctionLowering(source, module, function).run();
  return function;
}

}  // namespace clv::frontend
