// Runs Clang as a library, and the stages that read its results.
#include <clang/AST/ASTContext.h>
#include <clang/Basic/Version.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "reference/frontend/environment.h"
#include "reference/frontend/run_action.h"
#include "reference/frontend/stages.h"
#include "reference/frontend/tree_marks.h"
#include "reference/frontend/versions.h"
#include "reference/frontend/watched_files.h"

namespace clv::frontend {
namespace {

// Sees each declaration before the code generator does.
class TreeMarker : public clang::ASTConsumer {
 public:
  TreeMarker(Attempt& attempt, ExpressionTags& tags, TreeRepairs& repairs)
      : attempt_(attempt), tags_(tags), repairs_(repairs) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef declarations) override {
    for (clang::Decl* declaration : declarations) {
      if (declaration->getASTContext().getDiagnostics().hasErrorOccurred()) break;
      annotateQualifiedVariables(*declaration, attempt_, repairs_);
      auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
      if (function && function->doesThisDeclarationHaveABody()) tags_.attach(*function, repairs_);
    }
    return true;
  }

 private:
  Attempt& attempt_;
  ExpressionTags& tags_;
  TreeRepairs& repairs_;
};

class LoweringAction : public clang::ASTFrontendAction {
 public:
  LoweringAction(const Dialect& dialect, Attempt& attempt, WatchedFiles& files, bool optimises)
      : dialect_(dialect), attempt_(attempt), files_(files), optimises_(optimises) {}

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef file) override {
    watchPreprocessor(compiler.getPreprocessor(), dialect_, attempt_);
    std::unique_ptr<clang::CodeGenerator> generator(clang::CreateLLVMCodeGen(
        compiler.getDiagnostics(), file, &compiler.getVirtualFileSystem(), compiler.getHeaderSearchOpts(),
        compiler.getPreprocessorOpts(), compiler.getCodeGenOpts(), llvmContext_));
    generator_ = generator.get();
    // The marks would hold the optimiser back.
    if (optimises_) return generator;
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<TreeMarker>(attempt_, tags_, repairs_));
    consumers.push_back(std::move(generator));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  void ExecuteAction() override {
    files_.beginSource(!getCompilerInstance().getHeaderSearchOpts().UserEntries.empty());
    clang::ASTFrontendAction::ExecuteAction();
    for (const auto& repair : llvm::reverse(repairs_)) repair();
    clang::ASTContext& context = getCompilerInstance().getASTContext();
    listKernels(context);
    attempt_.traits = findTraits(context);
    if (attempt_.failure) return;
    checkSyntaxTree(context, dialect_, attempt_);
    if (attempt_.failure) return;
    checkEvaluationOrder(context, tags_, attempt_);
    tags_.resolve(*generator_->GetModule(), context.getSourceManager());
    removeAdditions(*generator_->GetModule());
    describeFunctions();
    translateDeviceConstants(*generator_->GetModule(), dialect_, attempt_);
    if (optimises_) optimise(*generator_->GetModule(), attempt_);
    lowerModule(*generator_->GetModule(), dialect_, attempt_);
  }

 private:
  void listKernels(const clang::ASTContext& context) {
    for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
      const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
      if (function && isKernel(*function) && function->isThisDeclarationADefinition())
        attempt_.kernelNames.push_back(function->getNameAsString());
    }
    if (attempt_.kernelNames.empty()) attempt_.failure.give("the source has no kernel");
  }

  void describeFunctions() {
    for (const llvm::Function& function : *generator_->GetModule()) {
      const auto* declaration =
          llvm::dyn_cast_or_null<clang::FunctionDecl>(generator_->GetDeclForMangledName(function.getName()));
      if (!declaration) continue;
      if (function.isDeclaration()) {
        attempt_.prototypes[function.getName().str()] = describePrototype(*declaration);
      } else if (isKernel(*declaration)) {
        attempt_.kernels[function.getName().str()] = describeKernel(*declaration);
      }
    }
  }

  const Dialect& dialect_;
  Attempt& attempt_;
  WatchedFiles& files_;
  bool optimises_;
  ExpressionTags tags_;
  TreeRepairs repairs_;
  llvm::LLVMContext llvmContext_;
  clang::CodeGenerator* generator_ = nullptr;  // the compiler owns it
};

}  // namespace

std::string runAction(clang::FrontendAction& action, clang::DiagnosticConsumer& diagnostics,
                      const std::string& path, const std::string& source, const Dialect& dialect,
                      llvm::vfs::FileSystem& files) {
  clang::CompilerInstance compiler;
  compiler.setVerboseOutputStream(llvm::nulls());
  if (!setUpCompiler(compiler, clangArguments(dialect), diagnostics, files))
    return "Clang refuses the build options";

  // To Clang, "-" is the standard input.
  const std::string name = path.empty() || path == "-" ? "source.cl" : path;
  compiler.getFrontendOpts().Inputs = {
      clang::FrontendInputFile(name, clang::InputKind(clang::Language::OpenCL))};
  clang::PreprocessorOptions& preprocessor = compiler.getPreprocessorOpts();
  preprocessor.addRemappedFile(name, llvm::MemoryBuffer::getMemBufferCopy(source, name).release());
  preprocessor.addRemappedFile(
      kPreludePath, llvm::MemoryBuffer::getMemBufferCopy(prelude(dialect), kPreludePath).release());
  preprocessor.DisablePragmaDebugCrash = true;
  return compiler.ExecuteAction(action) ? "" : "Clang could not compile the source";
}

Attempt runClang(const CompileRequest& request, const Dialect& dialect) {
  Attempt attempt;
  const auto files = llvm::makeIntrusiveRefCnt<WatchedFiles>(request);
  LoweringAction action(dialect, attempt, *files, request.isOptimised);
  const std::string failure =
      runAction(action, *watchDiagnostics(attempt), request.path, request.source, dialect, *files);
  attempt.lookups = files->lookups();
  attempt.forbiddenFile = files->forbiddenFile();
  if (!failure.empty()) attempt.failure.give(failure);
  return attempt;
}

std::string clangVersion() { return clang::getClangFullVersion(); }

}  // namespace clv::frontend
