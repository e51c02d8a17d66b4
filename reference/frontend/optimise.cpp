// The second line of defence against undefined behaviour that the machine misses. Where an optimiser exploits
// it, the optimised program gives another result on the machine, and then no driver is blamed.
//
// Optimised code computes values that it never uses, and keeps what it has deduced as attributes. The machine
// must take neither for the kernel's own claims, so they are removed. What it still cannot run decides
// nothing.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

#include "reference/frontend/stages.h"

namespace clv::frontend {
namespace {

// The idioms that the optimiser recognises, spelt out again. Null for another intrinsic.
llvm::Value* expand(llvm::IntrinsicInst& call) {
  llvm::IRBuilder<> out(&call);
  llvm::Value *a = call.getArgOperand(0), *b = call.getArgOperand(1);
  const auto constant = [&](uint64_t value) { return llvm::ConstantInt::get(call.getType(), value); };
  if (const auto* extreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&call))
    return out.CreateSelect(out.CreateICmp(extreme->getPredicate(), a, b), a, b);
  switch (call.getIntrinsicID()) {
    case llvm::Intrinsic::abs:
      return out.CreateSelect(out.CreateICmpSLT(a, constant(0)), out.CreateNeg(a), a);
    case llvm::Intrinsic::usub_sat:
      return out.CreateSelect(out.CreateICmpUGT(a, b), out.CreateSub(a, b), constant(0));
    case llvm::Intrinsic::fshl:
    case llvm::Intrinsic::fshr: {
      const unsigned bits = call.getType()->getScalarSizeInBits();
      llvm::Value *count = out.CreateURem(call.getArgOperand(2), constant(bits)),
                  *rest = out.CreateSub(constant(bits), count);
      const bool isLeft = call.getIntrinsicID() == llvm::Intrinsic::fshl;
      llvm::Value* both =
          out.CreateOr(out.CreateShl(a, isLeft ? count : rest), out.CreateLShr(b, isLeft ? rest : count));
      return out.CreateSelect(out.CreateICmpEQ(count, constant(0)), isLeft ? a : b, both);
    }
    default: return nullptr;
  }
}

void simplify(llvm::Instruction& instruction) {
  instruction.dropPoisonGeneratingFlags();
  instruction.dropUnknownNonDebugMetadata();
  auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  llvm::Value* replacement = nullptr;
  if (llvm::isa<llvm::FreezeInst>(instruction)) replacement = instruction.getOperand(0);
  if (intrinsic && intrinsic->arg_size() >= 2) replacement = expand(*intrinsic);
  if (replacement) instruction.replaceAllUsesWith(replacement);
  // Code that was found undefined has been erased, which is the very change to be seen.
  const bool isErased = llvm::isa<llvm::UnreachableInst>(instruction);
  if (isErased) {
    llvm::Type* type = instruction.getFunction()->getReturnType();
    llvm::IRBuilder<>(&instruction).CreateRet(type->isVoidTy() ? nullptr : llvm::PoisonValue::get(type));
  }
  if (replacement || isErased || (intrinsic && intrinsic->isAssumeLikeIntrinsic() && intrinsic->use_empty()))
    instruction.eraseFromParent();
}

}  // namespace

void optimise(llvm::Module& module) {
  llvm::PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.SLPVectorization = tuning.LoopInterleaving = false;
  llvm::PassBuilder builder(nullptr, tuning);
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  builder.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O2).run(module, modules);
}

void removeDeductions(llvm::Module& module, Attempt& attempt) {
  for (llvm::Function& function : module) {
    function.removeFnAttr(llvm::Attribute::Memory);
    for (llvm::Argument& argument : function.args()) {
      for (const auto kind :
           {llvm::Attribute::NoAlias, llvm::Attribute::NonNull, llvm::Attribute::Dereferenceable})
        argument.removeAttr(kind);
    }
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function)))
      simplify(instruction);
  }
  attempt.pitfalls.clear();
}

}  // namespace clv::frontend
