#include "reference/frontend/bitcode.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <stdexcept>

#include "reference/frontend/stages.h"

namespace clv::frontend {
namespace {

// printf takes a pointer to a character. The translator would give a literal the type of its whole array.
void passFirstCharacters(llvm::CallInst& call) {
  llvm::Constant* zero = llvm::ConstantInt::get(llvm::Type::getInt32Ty(call.getContext()), 0);
  for (llvm::Use& argument : call.args()) {
    auto* literal = llvm::dyn_cast<llvm::GlobalVariable>(argument);
    if (literal == nullptr || !literal->getValueType()->isArrayTy()) continue;
    auto* first = llvm::GetElementPtrInst::CreateInBounds(literal->getValueType(), literal, {zero, zero});
    first->insertInto(call.getParent(), call.getIterator());
    argument.set(first);
  }
}

// SPIR-V has integers of four widths. Unless it is told so, LLVM narrows a switch to any, and packs tables
// into them.
void optimiseForSpirv(llvm::Module& module) {
  module.setDataLayout(module.getDataLayoutStr() + "-n8:16:32:64");
  for (llvm::Function& function : module) function.addFnAttr("no-jump-tables", "true");
  optimise(module);
}

std::string metadataOf(const llvm::Argument& argument, const char* kind) {
  const llvm::MDNode* list = argument.getParent()->getMetadata(kind);
  return list != nullptr
             ? llvm::cast<llvm::MDString>(list->getOperand(argument.getArgNo()))->getString().str()
             : "";
}

bool isImage(const llvm::Argument& argument) {
  return metadataOf(argument, "kernel_arg_base_type").starts_with("image") &&
         metadataOf(argument, "kernel_arg_access_qual") != "none";
}

bool isImageOrSampler(const llvm::Argument& argument) {
  return isImage(argument) || metadataOf(argument, "kernel_arg_base_type") == "sampler_t";
}

// Clang 16 makes a plain pointer of an image, and the translator learns its type only from the mangled name
// of a builtin that gets it. A kernel need not call any.
void askForWidth(llvm::Argument& image) {
  std::string type = metadataOf(image, "kernel_arg_base_type");
  const std::string access = metadataOf(image, "kernel_arg_access_qual");
  type = "ocl_" + type.substr(0, type.rfind('_')) +
         (access == "read_only"    ? "_ro"
          : access == "write_only" ? "_wo"
                                   : "_rw");
  llvm::Function& kernel = *image.getParent();
  llvm::IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  llvm::FunctionCallee width = kernel.getParent()->getOrInsertFunction(
      "_Z15get_image_width" + std::to_string(type.size()) + type, builder.getInt32Ty(), image.getType());
  llvm::cast<llvm::Function>(width.getCallee())->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  builder.CreateCall(width, {&image})->setCallingConv(llvm::CallingConv::SPIR_FUNC);
}

bool isEarlyAtomic(const llvm::Function& function) {
  static const llvm::Regex kName("^_Z[0-9]+atom(ic)?_(add|sub|xchg|inc|dec|cmpxchg|min|max|and|or|xor)P");
  return kName.match(function.getName());
}

void suitToSpirv(llvm::Function& function, bool isOptimised) {
  for (llvm::Argument& argument : function.args()) {
    if (!function.isDeclaration() && argument.getType()->isPointerTy() && isImage(argument))
      askForWidth(argument);
  }
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    // The optimiser computes values that may overflow and are never used. SPIR-V makes that undefined.
    if (isOptimised) instruction.dropPoisonGeneratingFlags();
    // Of these hints the translator often makes an invalid OpLoopMerge.
    instruction.setMetadata(llvm::LLVMContext::MD_loop, nullptr);
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee != nullptr && callee->getName() == "printf") passFirstCharacters(*call);
    // As at -O0, for which Clang gives none.
    if (!isOptimised && instruction.isLifetimeStartOrEnd()) instruction.eraseFromParent();
  }
}

}  // namespace

Bitcode compileToBitcode(const CompileRequest& request, int languageVersion) {
  const BuildOptions options = parseBuildOptions(request.options);
  llvm::LLVMContext context;
  Attempt attempt;
  std::unique_ptr<llvm::Module> module;
  // In the order in which compile() tries them.
  for (const bool withIntel : {false, true}) {
    attempt = {};
    module =
        generateCode(request, {languageVersion, request.profile, request.deviceMacros, options, withIntel},
                     Marks::None, context, attempt);
    if (module) break;
  }
  if (attempt.failure) throw std::runtime_error(attempt.failure.text());

  llvm::StripDebugInfo(*module);
  for (llvm::Function& function : *module) {
    // An `inline` function, for which no other definition will come.
    if (function.hasAvailableExternallyLinkage()) function.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  if (request.isOptimised) optimiseForSpirv(*module);
  for (llvm::Function& function : *module) suitToSpirv(function, request.isOptimised);

  Bitcode bitcode{.forbidsContraction = std::ranges::any_of(attempt.mayContract,
                                                            [](const auto& entry) { return !entry.second; }),
                  .hasEarlyAtomics = std::any_of(module->begin(), module->end(), isEarlyAtomic)};
  for (const llvm::Function& function : *module) {
    if (!function.isDeclaration())
      bitcode.imagesAndSamplers += std::ranges::count_if(function.args(), isImageOrSampler);
  }
  llvm::raw_string_ostream stream(bitcode.bytes);
  llvm::WriteBitcodeToFile(*module, stream);
  return bitcode;
}

std::unique_ptr<llvm::Module> readBitcode(const std::string& bytes, llvm::LLVMContext& context,
                                          Attempt& attempt) {
  llvm::Expected<std::unique_ptr<llvm::Module>> module = llvm::parseBitcodeFile({bytes, "bitcode"}, context);
  if (module) return std::move(*module);
  attempt.failure.give("the bitcode cannot be read: " + llvm::toString(module.takeError()));
  return nullptr;
}

}  // namespace clv::frontend
