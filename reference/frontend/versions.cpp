#include "reference/frontend/versions.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Decl.h>
#include <clang/AST/Expr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace clv::frontend {
namespace {

constexpr bool kZeroesPadding = LLVM_VERSION_MAJOR >= 20;

void createDiagnostics(clang::CompilerInstance& compiler, clang::DiagnosticConsumer& diagnostics,
                       [[maybe_unused]] llvm::vfs::FileSystem& files) {
#if LLVM_VERSION_MAJOR == 20 || LLVM_VERSION_MAJOR == 21
  compiler.createDiagnostics(files, &diagnostics, /*ShouldOwnClient=*/false);
#else
  compiler.createDiagnostics(&diagnostics, /*ShouldOwnClient=*/false);
#endif
}

// From 21 on, a kernel is a stub that calls its body.
void removeKernelStubs(llvm::Module& module) {
  std::vector<std::pair<llvm::Function*, llvm::Function*>> kernels;
  for (llvm::Function& body : module) {
    llvm::StringRef name = body.getName();
    if (body.isDeclaration() || !name.consume_front("__clang_ocl_kern_imp_")) continue;
    if (llvm::Function* stub = module.getFunction(name)) kernels.emplace_back(stub, &body);
  }
  for (const auto& [stub, body] : kernels) {
    stub->replaceAllUsesWith(body);
    body->takeName(stub);
    stub->eraseFromParent();
  }
}

// An initialiser clears padding, which a driver need not do. Only such an address has no name and is not
// `inbounds`.
void removeZeroPadding(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto* fill = llvm::dyn_cast<llvm::MemSetInst>(&instruction);
    auto* address = fill ? llvm::dyn_cast<llvm::GetElementPtrInst>(fill->getRawDest()) : nullptr;
    if (!address || address->isInBounds() || address->hasName() || !address->hasOneUse()) continue;
    fill->eraseFromParent();
    address->eraseFromParent();
  }
}

}  // namespace

bool setUpCompiler(clang::CompilerInstance& compiler, std::vector<std::string> arguments,
                   clang::DiagnosticConsumer& diagnostics, llvm::vfs::FileSystem& files) {
  // A 3-vector keeps its type in memory, so that its variable can become a register. All pointers share one
  // aliasing class, as they do in the older Clangs of drivers.
  arguments.emplace_back(LLVM_VERSION_MAJOR >= 20 ? "-no-pointer-tbaa" : "-fpreserve-vec3-type");
  // Those accept this with a warning.
  if (LLVM_VERSION_MAJOR >= 22) arguments.emplace_back("-Wno-error=incompatible-pointer-types");
  std::vector<const char*> words;
  words.reserve(arguments.size());
  for (const std::string& argument : arguments) words.push_back(argument.c_str());

#if LLVM_VERSION_MAJOR >= 22
  compiler.setVirtualFileSystem(&files);
#endif
  createDiagnostics(compiler, diagnostics, files);
  if (!clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), words, compiler.getDiagnostics()))
    return false;
#if LLVM_VERSION_MAJOR >= 20
  compiler.getLangOpts().PreserveVec3Type = true;
#endif
  // Again, now that the warning options are known.
  createDiagnostics(compiler, diagnostics, files);
#if LLVM_VERSION_MAJOR >= 22
  compiler.createFileManager();
#else
  compiler.createFileManager(&files);
#endif
  return true;
}

bool isKernel(const clang::FunctionDecl& function) {
#if LLVM_VERSION_MAJOR >= 21
  return function.hasAttr<clang::DeviceKernelAttr>();
#else
  return function.hasAttr<clang::OpenCLKernelAttr>();
#endif
}

uint64_t dimensionOf(const clang::Expr* value, const clang::ASTContext& context) {
  return value->EvaluateKnownConstInt(context).getZExtValue();
}

bool isAboutExtension(const clang::Diagnostic& diagnostic) {
#if LLVM_VERSION_MAJOR >= 20
  return diagnostic.getDiags()->getDiagnosticIDs()->isExtensionDiag(diagnostic.getID());
#else
  return clang::DiagnosticIDs::isBuiltinExtensionDiag(diagnostic.getID());
#endif
}

std::unique_ptr<clang::DiagnosticConsumer> printerTo(llvm::raw_ostream& text) {
#if LLVM_VERSION_MAJOR >= 21
  static clang::DiagnosticOptions options;
#else
  auto* options = new clang::DiagnosticOptions;  // the printer owns them
#endif
  return std::make_unique<clang::TextDiagnosticPrinter>(text, options);
}

// A constant's zeros do not show which of them are padding, so removeZeroPadding cannot help there.
bool padsUnionWithZeros(const clang::Expr& expression, const clang::ASTContext& context) {
  const auto* list = llvm::dyn_cast<clang::InitListExpr>(&expression);
  const clang::FieldDecl* member = list ? list->getInitializedFieldInUnion() : nullptr;
  return kZeroesPadding && member &&
         context.getTypeSize(member->getType()) < context.getTypeSize(list->getType());
}

void removeAdditions(llvm::Module& module) {
  removeKernelStubs(module);
  if (!kZeroesPadding) return;
  for (llvm::Function& function : module) removeZeroPadding(function);
}

}  // namespace clv::frontend
