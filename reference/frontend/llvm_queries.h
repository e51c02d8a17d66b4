// What LLVM's opcodes and instructions mean in our terms.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

#include <optional>
#include <vector>

#include "reference/numeric/float_ops.h"
#include "reference/numeric/int_ops.h"

namespace clv::frontend {

inline std::optional<IntOp> intOpOf(unsigned opcode) {
  switch (opcode) {
    case llvm::Instruction::Add: return IntOp::Add;
    case llvm::Instruction::Sub: return IntOp::Sub;
    case llvm::Instruction::Mul: return IntOp::Mul;
    case llvm::Instruction::UDiv: return IntOp::UDiv;
    case llvm::Instruction::SDiv: return IntOp::SDiv;
    case llvm::Instruction::URem: return IntOp::URem;
    case llvm::Instruction::SRem: return IntOp::SRem;
    case llvm::Instruction::Shl: return IntOp::Shl;
    case llvm::Instruction::LShr: return IntOp::LShr;
    case llvm::Instruction::AShr: return IntOp::AShr;
    case llvm::Instruction::And: return IntOp::And;
    case llvm::Instruction::Or: return IntOp::Or;
    case llvm::Instruction::Xor: return IntOp::Xor;
    default: return std::nullopt;
  }
}

inline IntPredicate intPredicateOf(llvm::CmpInst::Predicate predicate) {
  using enum IntPredicate;
  constexpr IntPredicate kInLlvmOrder[] = {Eq, Ne, UGt, UGe, ULt, ULe, SGt, SGe, SLt, SLe};
  return kInLlvmOrder[predicate - llvm::CmpInst::FIRST_ICMP_PREDICATE];
}

static_assert(llvm::CmpInst::FCMP_OEQ == kEqual && llvm::CmpInst::FCMP_OGT == kGreater &&
              llvm::CmpInst::FCMP_OLT == kLess && llvm::CmpInst::FCMP_UNO == kUnordered);

// What Clang's __builtin_fabs and its kin become.
inline const char* builtinOf(llvm::Intrinsic::ID intrinsic) {
  switch (intrinsic) {
    case llvm::Intrinsic::fabs: return "fabs";
    case llvm::Intrinsic::copysign: return "copysign";
    case llvm::Intrinsic::floor: return "floor";
    case llvm::Intrinsic::ceil: return "ceil";
    case llvm::Intrinsic::trunc: return "trunc";
    case llvm::Intrinsic::rint: return "rint";
    case llvm::Intrinsic::round: return "round";
    case llvm::Intrinsic::fma: return "fma";
    case llvm::Intrinsic::minnum: return "fmin";
    case llvm::Intrinsic::maxnum: return "fmax";
    case llvm::Intrinsic::ctpop: return "popcount";
    default: return nullptr;
  }
}

// Perhaps negated.
inline bool isProduct(const llvm::Value* value) {
  const auto* operation = llvm::dyn_cast<llvm::Instruction>(value);
  if (operation && operation->getOpcode() == llvm::Instruction::FNeg)
    return isProduct(operation->getOperand(0));
  return operation && operation->getOpcode() == llvm::Instruction::FMul;
}

inline bool isIntrinsic(const llvm::Value* value, llvm::Intrinsic::ID id) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(value);
  return call && call->getIntrinsicID() == id;
}

// Whether it only moves lanes about, in a way that is known now.
inline bool rearrangesLanes(const llvm::Value* value) {
  if (llvm::isa<llvm::ShuffleVectorInst>(value)) return true;
  if (!llvm::isa<llvm::InsertElementInst, llvm::ExtractElementInst>(value)) return false;
  const auto* user = llvm::cast<llvm::User>(value);
  const auto* index = llvm::dyn_cast<llvm::ConstantInt>(user->getOperand(user->getNumOperands() - 1));
  return index && index->getValue().ult(
                      llvm::cast<llvm::FixedVectorType>(user->getOperand(0)->getType())->getNumElements());
}

// The blocks that control can reach when a branch on a constant goes only one way.
inline llvm::SmallPtrSet<const llvm::BasicBlock*, 32> liveBlocks(const llvm::Function& function) {
  llvm::SmallPtrSet<const llvm::BasicBlock*, 32> live;
  std::vector<const llvm::BasicBlock*> pending{&function.getEntryBlock()};
  while (!pending.empty()) {
    const llvm::BasicBlock* block = pending.back();
    pending.pop_back();
    if (!live.insert(block).second) continue;
    const llvm::Instruction* last = block->getTerminator();
    const auto* known =
        last->getNumSuccessors() > 1 ? llvm::dyn_cast<llvm::ConstantInt>(last->getOperand(0)) : nullptr;
    if (known && llvm::isa<llvm::BranchInst>(last)) {
      pending.push_back(last->getSuccessor(known->isOne() ? 0 : 1));
    } else if (known) {
      pending.push_back(llvm::cast<llvm::SwitchInst>(last)->findCaseValue(known)->getCaseSuccessor());
    } else {
      pending.insert(pending.end(), llvm::succ_begin(block), llvm::succ_end(block));
    }
  }
  return live;
}

}  // namespace clv::frontend
