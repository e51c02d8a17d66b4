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
#include "reference/program/sources.h"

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

// For one source.
class CodeAction : public clang::ASTFrontendAction {
 public:
  CodeAction(const Dialect& dialect, Attempt& attempt, WatchedFiles& files, Marks marks,
             llvm::LLVMContext& context, bool isLastSource)
      : dialect_(dialect),
        attempt_(attempt),
        files_(files),
        marks_(marks),
        llvmContext_(context),
        isLastSource_(isLastSource) {}

  std::unique_ptr<llvm::Module> takeModule() { return std::move(module_); }

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef file) override {
    watchPreprocessor(compiler.getPreprocessor(), dialect_, attempt_);
    std::unique_ptr<clang::CodeGenerator> generator(clang::CreateLLVMCodeGen(
        compiler.getDiagnostics(), file, &compiler.getVirtualFileSystem(), compiler.getHeaderSearchOpts(),
        compiler.getPreprocessorOpts(), compiler.getCodeGenOpts(), llvmContext_));
    generator_ = generator.get();
    if (marks_ == Marks::None) return generator;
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
    attempt_.traits.merge(findTraits(context));
    if (attempt_.failure) return;
    checkSyntaxTree(context, dialect_, attempt_);
    if (attempt_.failure) return;
    checkEvaluationOrder(context, tags_, attempt_);
    tags_.resolve(*generator_->GetModule(), context.getSourceManager());
    removeAdditions(*generator_->GetModule());
    describeFunctions();
    translateDeviceConstants(*generator_->GetModule(), dialect_, attempt_);
    module_ = std::unique_ptr<llvm::Module>(generator_->ReleaseModule());  // a plain pointer before Clang 22
  }

 private:
  void listKernels(const clang::ASTContext& context) {
    for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
      const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
      if (function && isKernel(*function) && function->isThisDeclarationADefinition())
        attempt_.kernelNames.push_back(function->getNameAsString());
    }
    if (isLastSource_ && attempt_.kernelNames.empty()) attempt_.failure.give("the source has no kernel");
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
  Marks marks_;
  llvm::LLVMContext& llvmContext_;
  bool isLastSource_;
  ExpressionTags tags_;
  TreeRepairs repairs_;
  std::unique_ptr<llvm::Module> module_;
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

std::unique_ptr<llvm::Module> generateCode(const CompileRequest& request, const Dialect& dialect, Marks marks,
                                           llvm::LLVMContext& context, Attempt& attempt) {
  const std::vector<std::string> sources = sourcesIn(request.source);
  std::unique_ptr<llvm::Module> whole;
  for (const std::string& source : sources) {
    const auto files = llvm::makeIntrusiveRefCnt<WatchedFiles>(request);
    attempt.enabledExtensions.clear();
    CodeAction action(dialect, attempt, *files, marks, context, &source == &sources.back());
    const std::string failure =
        runAction(action, *watchDiagnostics(attempt), request.path, source, dialect, *files);
    attempt.lookups.merge(files->lookups());
    if (attempt.forbiddenFile.empty()) attempt.forbiddenFile = files->forbiddenFile();
    if (!failure.empty()) attempt.failure.give(failure);
    if (attempt.failure) continue;  // the others may still name kernels
    if (whole) {
      linkInto(*whole, action.takeModule(), attempt);
    } else {
      whole = action.takeModule();
    }
  }
  return attempt.failure ? nullptr : std::move(whole);
}

Attempt runClang(const CompileRequest& request, const Dialect& dialect) {
  const bool isSecondOpinion = request.isOptimised || !request.bitcode.empty();
  llvm::LLVMContext context;
  Attempt attempt;
  std::unique_ptr<llvm::Module> module =
      generateCode(request, dialect, isSecondOpinion ? Marks::None : Marks::ForMachine, context, attempt);
  if (module && !request.bitcode.empty()) module = readBitcode(request.bitcode, context, attempt);
  if (!module) return attempt;
  if (request.isOptimised) optimise(*module);
  if (isSecondOpinion) removeDeductions(*module, attempt);
  lowerModule(*module, dialect, attempt);
  return attempt;
}

std::string clangVersion() { return clang::getClangFullVersion(); }

}  // namespace clv::frontend
