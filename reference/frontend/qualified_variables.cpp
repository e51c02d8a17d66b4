// Clang starts a variable's lifetime at its declaration, which ties its memory to what the syntax tree says.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <llvm/ADT/StringExtras.h>
#include "reference/frontend/llvm_queries.h"
#include "reference/frontend/prepare.h"

namespace clv::frontend {
namespace {

// LLVM tells equal names apart by a number.
const Declaration::Variable* variableNamed(const Declaration& declaration, llvm::StringRef name) {
  const Declaration::Variable* best = nullptr;
  for (const Declaration::Variable& each : declaration.variables) {
    llvm::StringRef rest = name;
    if (!rest.consume_front(each.name) || !llvm::all_of(rest, llvm::isDigit)) continue;
    // A macro may declare one name twice.
    if (best && best->name == each.name) return nullptr;
    if (!best || each.name.size() > best->name.size()) best = &each;
  }
  return best;
}

llvm::Instruction* freezeBefore(llvm::Value* value, llvm::Instruction& next) {
  auto* freeze = new llvm::FreezeInst(value);
  freeze->insertInto(next.getParent(), next.getIterator());
  freeze->setDebugLoc(next.getDebugLoc());
  return freeze;
}

void markRestrict(llvm::AllocaInst& variable, VariableMarks& marks) {
  const auto number = static_cast<uint32_t>(marks.size());
  for (llvm::User* user : llvm::to_vector(variable.users())) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    if (store && store->getPointerOperand() == &variable) {
      llvm::Instruction* value = freezeBefore(store->getValueOperand(), *store);
      store->setOperand(0, value);
      marks[value] = {ir::Op::Restrict, number};
    } else if (isIntrinsic(user, llvm::Intrinsic::lifetime_end)) {
      marks[freezeBefore(llvm::ConstantInt::getTrue(variable.getContext()),
                         *llvm::cast<llvm::Instruction>(user))] = {ir::Op::EndRestrict, number};
    }
  }
}

// After the last instruction that lies within its declaration.
void markConst(llvm::AllocaInst& variable, llvm::Instruction& start, const SourcePoint& end,
               VariableMarks& marks) {
  const auto stores = llvm::count_if(variable.users(),
                                     [](const llvm::User* user) { return llvm::isa<llvm::StoreInst>(user); });
  if (stores <= 1 && llvm::isAllocaPromotable(&variable)) return;
  llvm::Instruction* last = nullptr;
  const SourcePoint begin = pointOf(start);
  for (llvm::Instruction& instruction : llvm::instructions(*start.getFunction())) {
    if (!instruction.mayWriteToMemory() || instruction.isLifetimeStartOrEnd()) continue;
    if (const SourcePoint point = pointOf(instruction); begin <= point && point <= end) last = &instruction;
  }
  if (last && !last->isTerminator())
    marks[freezeBefore(&variable, *last->getNextNode())] = {ir::Op::SealVariable};
}

}  // namespace

VariableMarks markQualifiedVariables(llvm::Function& function, const Attempt& attempt) {
  VariableMarks marks;
  std::vector<llvm::IntrinsicInst*> starts;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (isIntrinsic(&instruction, llvm::Intrinsic::lifetime_start))
      starts.push_back(llvm::cast<llvm::IntrinsicInst>(&instruction));
  }
  for (llvm::IntrinsicInst* start : starts) {
    auto* variable = llvm::dyn_cast<llvm::AllocaInst>(start->getArgOperand(start->arg_size() - 1));
    const auto declaration = attempt.declarations.find(pointOf(*start));
    if (!variable || declaration == attempt.declarations.end()) continue;
    const Declaration::Variable* declared = variableNamed(declaration->second, variable->getName());
    if (declared && declared->isRestrict) {
      markRestrict(*variable, marks);
    } else if (declared && declared->isConst) {
      markConst(*variable, *start, declaration->second.end, marks);
    }
  }
  return marks;
}

}  // namespace clv::frontend
