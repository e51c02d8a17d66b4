// Clang runs at -O1 -disable-llvm-passes, since -O0 drops inline bodies, aliasing tags and lifetimes, and
// any pass may erase undefined behaviour. So we tidy each function ourselves. A variable moves to registers
// unless its address is taken or an expression may use it in no fixed order. Blocks that always follow one
// another are merged. Those are what `coverage` counts, apart from any behind a constant condition or that
// end in Unreachable.
#include "reference/frontend/prepare.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <vector>

namespace clv::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

std::vector<llvm::Instruction*> instructionsOf(llvm::Function& function) {
  std::vector<llvm::Instruction*> instructions;
  for (llvm::BasicBlock& block : function) {
    for (llvm::Instruction& instruction : block) instructions.push_back(&instruction);
  }
  return instructions;
}

llvm::Instruction* placed(llvm::Instruction* instruction, llvm::Instruction* before,
                          const llvm::DebugLoc& location) {
  instruction->insertInto(before->getParent(), before->getIterator());
  instruction->setDebugLoc(location);
  return instruction;
}

llvm::Instruction* placeholder(llvm::Type* type, llvm::Instruction* before, const llvm::DebugLoc& location) {
  return placed(new llvm::FreezeInst(llvm::PoisonValue::get(type)), before, location);
}

// A folded expression leaves no instruction, so the nearest on its line stands in, or else the next.
llvm::Instruction* instructionAt(const std::vector<llvm::Instruction*>& instructions,
                                 const SourcePoint& point) {
  llvm::Instruction* nearest = nullptr;
  std::pair<uint32_t, uint32_t> least;
  for (llvm::Instruction* instruction : instructions) {
    if (isa<llvm::PHINode>(instruction) || instruction->isLifetimeStartOrEnd()) continue;
    const SourcePoint own = pointOf(*instruction);
    if (own.fileName != point.fileName || own.line < point.line) continue;
    const std::pair distance{own.line - point.line,
                             std::max(own.column, point.column) - std::min(own.column, point.column)};
    if (nearest && distance >= least) continue;
    nearest = instruction;
    least = distance;
  }
  return nearest;
}

void markPitfalls(llvm::Function& function, const std::map<SourcePoint, Pitfall>& points,
                  Preparation& preparation) {
  const llvm::DISubprogram* scope = function.getSubprogram();
  if (points.empty() || !scope) return;
  const std::vector<llvm::Instruction*> instructions = instructionsOf(function);
  for (const auto& [point, pitfall] : points) {
    if (point.line < scope->getLine()) continue;
    if (llvm::Instruction* found = instructionAt(instructions, point)) {
      const llvm::DebugLoc location = llvm::DILocation::get(function.getContext(), point.line, point.column,
                                                            found->getDebugLoc()->getScope());
      preparation.pitfalls[placeholder(llvm::Type::getInt1Ty(function.getContext()), found, location)] =
          pitfall;
    }
  }
}

bool onlyCleansUp(const llvm::BasicBlock& block, const llvm::Value* slot) {
  if (block.getName().find("cleanup") != 0 || !isa<llvm::BranchInst, llvm::SwitchInst>(block.getTerminator()))
    return false;
  return llvm::all_of(block, [&](const llvm::Instruction& instruction) {
    if (const auto* load = dyn_cast<llvm::LoadInst>(&instruction)) return load->getPointerOperand() == slot;
    if (const auto* branch = dyn_cast<llvm::BranchInst>(&instruction)) return branch->isUnconditional();
    if (const auto* choice = dyn_cast<llvm::SwitchInst>(&instruction))
      return isa<llvm::LoadInst>(choice->getCondition());
    const auto* intrinsic = dyn_cast<llvm::IntrinsicInst>(&instruction);
    return intrinsic && intrinsic->getIntrinsicID() == llvm::Intrinsic::lifetime_end;
  });
}

// Where `block` goes when the slot holds `destination`; null if that depends on anything else.
llvm::BasicBlock* nextBlock(llvm::BasicBlock& block, const llvm::Value* slot,
                            llvm::ConstantInt* destination) {
  auto* choice = dyn_cast<llvm::SwitchInst>(block.getTerminator());
  if (!choice) return isa<llvm::BranchInst>(block.getTerminator()) ? block.getSingleSuccessor() : nullptr;
  const auto* load = dyn_cast<llvm::LoadInst>(choice->getCondition());
  if (!load || load->getPointerOperand() != slot) return nullptr;
  return choice->findCaseValue(destination)->getCaseSuccessor();
}

// To leave a scope, Clang stores a destination, jumps to a shared block that ends the scope's variables,
// and switches on the destination. Each exit gets its own copy instead, so that paths which part in the
// source do not meet, and no block is left that no input can reach.
void threadExit(llvm::BasicBlock& block, const llvm::Value* slot, llvm::ConstantInt* destination) {
  llvm::BasicBlock* target = nextBlock(block, slot, destination);
  if (!target) return;
  std::vector<llvm::Instruction*> ends;
  llvm::SmallPtrSet<llvm::BasicBlock*, 8> passed{&block};
  while (onlyCleansUp(*target, slot) && passed.insert(target).second) {
    for (llvm::Instruction& instruction : *target) {
      if (instruction.isLifetimeStartOrEnd()) ends.push_back(&instruction);
    }
    target = nextBlock(*target, slot, destination);
  }
  const auto hasPhis = [](const llvm::BasicBlock* next) { return isa<llvm::PHINode>(next->front()); };
  if (hasPhis(target) || llvm::any_of(llvm::successors(&block), hasPhis)) return;
  llvm::Instruction* terminator = block.getTerminator();
  for (const llvm::Instruction* end : ends) placed(end->clone(), terminator, end->getDebugLoc());
  placed(llvm::BranchInst::Create(target), terminator, terminator->getDebugLoc());
  terminator->eraseFromParent();
}

void threadCleanups(llvm::Function& function) {
  for (llvm::BasicBlock& block : function) {
    for (llvm::Instruction& instruction : llvm::reverse(block)) {
      auto* store = dyn_cast<llvm::StoreInst>(&instruction);
      if (!store || store->getPointerOperand()->getName() != "cleanup.dest.slot") continue;
      if (auto* destination = dyn_cast<llvm::ConstantInt>(store->getValueOperand()))
        threadExit(block, store->getPointerOperand(), destination);
      break;
    }
  }
}

void expandConstantExpressions(llvm::Function& function) {
  std::vector<llvm::Instruction*> pending = instructionsOf(function);
  while (!pending.empty()) {
    llvm::Instruction* user = pending.back();
    pending.pop_back();
    for (llvm::Use& operand : user->operands()) {
      auto* expression = dyn_cast<llvm::ConstantExpr>(operand.get());
      if (!expression) continue;
      const auto* phi = dyn_cast<llvm::PHINode>(user);
      llvm::Instruction* before = phi ? phi->getIncomingBlock(operand)->getTerminator() : user;
      llvm::Instruction* expanded = placed(expression->getAsInstruction(), before, user->getDebugLoc());
      operand.set(expanded);
      pending.push_back(expanded);
    }
  }
}

// Clang writes a vector `?:` as masks, through which a set of floats would not survive.
void recoverVectorSelects(llvm::Function& function) {
  using namespace llvm::PatternMatch;
  for (llvm::Instruction* blend : instructionsOf(function)) {
    llvm::Value *condition = nullptr, *mask = nullptr, *ifTrue = nullptr, *ifFalse = nullptr;
    const auto pattern =
        m_Or(m_And(m_Value(ifFalse), m_Not(m_Value(mask))), m_And(m_Value(ifTrue), m_Deferred(mask)));
    if (!match(blend, pattern) || !match(mask, m_SExt(m_Value(condition)))) continue;
    if (!condition->getType()->isIntOrIntVectorTy(1)) continue;
    const auto* toFloat = blend->hasOneUse() ? dyn_cast<llvm::BitCastInst>(blend->user_back()) : nullptr;
    llvm::Type* type = blend->getType();
    if (toFloat && toFloat->getType()->getScalarSizeInBits() == type->getScalarSizeInBits())
      type = toFloat->getType();
    const auto located = [&](llvm::Instruction* instruction) {
      return placed(instruction, blend, blend->getDebugLoc());
    };
    const auto cast = [&](llvm::Value* value, llvm::Type* to) {
      return value->getType() == to ? value : located(new llvm::BitCastInst(value, to));
    };
    ifTrue = cast(ifTrue, type);
    ifFalse = cast(ifFalse, type);
    blend->replaceAllUsesWith(
        cast(located(llvm::SelectInst::Create(condition, ifTrue, ifFalse)), blend->getType()));
    blend->eraseFromParent();
  }
}

// Stores a placeholder wherever the variable has no value.
void markValueless(llvm::AllocaInst& variable, llvm::Instruction* entry, Preparation& preparation) {
  const auto voided = [&](llvm::Instruction* before, const llvm::DebugLoc& location, Cause cause) {
    llvm::Instruction* value = placeholder(variable.getAllocatedType(), before, location);
    preparation.voids[value] = cause;
    return value;
  };
  const auto storeVoid = [&](llvm::Instruction* before, const llvm::DebugLoc& location, Cause cause) {
    placed(new llvm::StoreInst(voided(before, location, cause), &variable, /*isVolatile=*/false,
                               variable.getAlign()),
           before, {});
  };
  llvm::DebugLoc someUse;
  for (llvm::User* user : std::vector<llvm::User*>(variable.user_begin(), variable.user_end())) {
    auto* use = llvm::cast<llvm::Instruction>(user);
    const auto* intrinsic = dyn_cast<llvm::IntrinsicInst>(use);
    if (intrinsic && intrinsic->getIntrinsicID() == llvm::Intrinsic::lifetime_start)
      storeVoid(use, use->getDebugLoc(), Cause::Uninitialised);
    if (isa<llvm::StoreInst>(use) && isa<llvm::UndefValue>(use->getOperand(0)))
      use->setOperand(0, voided(use, use->getDebugLoc(), Cause::UndefinedConstant));
    if (isa<llvm::LoadInst>(use)) someUse = use->getDebugLoc();
  }
  const Cause cause = variable.getName() == "retval" ? Cause::MissingReturn : Cause::Uninitialised;
  storeVoid(entry, someUse, cause);
}

bool isWatched(const llvm::AllocaInst& variable, const Attempt& attempt) {
  return llvm::any_of(variable.users(), [&](const llvm::User* user) {
    const auto* store = dyn_cast<llvm::StoreInst>(user);
    return store && attempt.watchedStores.contains(expressionOf(*store));
  });
}

void promoteVariables(llvm::Function& function, llvm::DominatorTree& dominators, const Attempt& attempt,
                      Preparation& preparation) {
  std::vector<llvm::AllocaInst*> variables;
  for (llvm::Instruction& instruction : function.getEntryBlock()) {
    auto* variable = dyn_cast<llvm::AllocaInst>(&instruction);
    if (variable && !variable->getAllocatedType()->isAggregateType() && llvm::isAllocaPromotable(variable) &&
        !isWatched(*variable, attempt))
      variables.push_back(variable);
  }
  for (llvm::AllocaInst* variable : variables) markValueless(*variable, variable->getNextNode(), preparation);
  llvm::PromoteMemToReg(variables, dominators);
}

bool isIrreducible(llvm::Function& function, const llvm::DominatorTree& dominators) {
  llvm::SmallPtrSet<const llvm::BasicBlock*, 32> earlier;
  for (const llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function)) {
    earlier.insert(block);
    for (const llvm::BasicBlock* next : llvm::successors(block)) {
      if (earlier.contains(next) && !dominators.dominates(next, block)) return true;
    }
  }
  return false;
}

}  // namespace

SourcePoint pointOf(const llvm::Instruction& instruction) {
  const llvm::DILocation* location = instruction.getDebugLoc().get();
  if (!location) return {};
  return SourcePoint::at(location->getFilename(), location->getLine(), location->getColumn());
}

uint32_t expressionOf(const llvm::Instruction& instruction) {
  const llvm::DILocation* location = instruction.getDebugLoc().get();
  return location ? location->getDiscriminator() : 0;
}

Preparation prepare(llvm::Function& function, const Attempt& attempt) {
  Preparation preparation;
  threadCleanups(function);
  llvm::EliminateUnreachableBlocks(function, nullptr, /*KeepOneInputPHIs=*/true);
  preparation.marks = markQualifiedVariables(function, attempt);
  markPitfalls(function, attempt.pitfalls, preparation);
  recoverVectorSelects(function);

  llvm::DominatorTree dominators(function);
  preparation.irreducible = isIrreducible(function, dominators);
  promoteVariables(function, dominators, attempt, preparation);
  for (llvm::BasicBlock& block : llvm::make_early_inc_range(function))
    llvm::MergeBlockIntoPredecessor(&block);
  expandConstantExpressions(function);
  return preparation;
}

}  // namespace clv::frontend
