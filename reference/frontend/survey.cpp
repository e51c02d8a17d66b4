// Finds traits on Clang's syntax tree. Each function is walked once, for its own traits and its calls. A
// kernel then gathers those of the functions that it can reach, and moves their barriers to where the calls
// stand.
#include "reference/frontend/survey.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <utility>
#include <vector>

#include "reference/frontend/run_action.h"
#include "reference/frontend/stages.h"
#include "reference/frontend/versions.h"

namespace clv::frontend {
namespace {

struct Surroundings {
  bool loop = false, branch = false;

  Surroundings within(Surroundings outer) const { return {loop || outer.loop, branch || outer.branch}; }
  Construct barrier() const {
    if (loop) return branch ? Construct::BarrierInLoopAndBranch : Construct::BarrierInLoop;
    return branch ? Construct::BarrierInBranch : Construct::Barrier;
  }
  friend auto operator<=>(const Surroundings&, const Surroundings&) = default;
};

using CallSite = std::pair<const clang::FunctionDecl*, Surroundings>;

// A macro's `do { } while (0)` is none.
bool isLoop(const clang::Stmt& statement) {
  const auto* bottomTested = llvm::dyn_cast<clang::DoStmt>(&statement);
  if (!bottomTested) return llvm::isa<clang::ForStmt, clang::WhileStmt>(statement);
  const auto* constant =
      llvm::dyn_cast<clang::IntegerLiteral>(bottomTested->getCond()->IgnoreParenImpCasts());
  return !constant || constant->getValue() != 0;
}

// Of one function, without those that it calls.
class FunctionSurvey {
 public:
  explicit FunctionSurvey(const clang::FunctionDecl& function) {
    for (const clang::ParmVarDecl* parameter : function.parameters()) noteType(parameter->getType());
    visit(function.getBody(), {});
  }

  Traits traits;  // but for its barriers
  std::set<Surroundings> barriers;
  std::set<CallSite> calls;

 private:
  void note(Construct construct, bool isThere = true) {
    if (isThere) traits.constructs.insert(construct);
  }

  void visit(const clang::Stmt* statement, Surroundings around) {
    if (!statement) return;
    if (const auto* expression = llvm::dyn_cast<clang::Expr>(statement)) {
      noteExpression(*expression, around);
    } else {
      noteStatement(*statement, around);
      around.loop |= isLoop(*statement);
      around.branch |= llvm::isa<clang::IfStmt, clang::SwitchStmt>(statement);
    }
    for (const clang::Stmt* child : statement->children()) visit(child, around);
  }

  void noteStatement(const clang::Stmt& statement, Surroundings around) {
    note(Construct::Loop, isLoop(statement));
    note(Construct::Switch, llvm::isa<clang::SwitchStmt>(statement));
    note(Construct::Condition, llvm::isa<clang::IfStmt, clang::SwitchStmt>(statement));
    note(Construct::Goto, llvm::isa<clang::GotoStmt>(statement));
    note(Construct::EarlyReturn, around.branch && llvm::isa<clang::ReturnStmt>(statement));
    if (const auto* block = llvm::dyn_cast<clang::CompoundStmt>(&statement))
      traits.statements += block->size();
    if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(&statement)) {
      for (const clang::Decl* declaration : declarations->decls()) {
        if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration)) noteType(variable->getType());
      }
    }
  }

  void noteExpression(const clang::Expr& expression, Surroundings around) {
    noteType(expression.getType());
    note(Construct::Condition, llvm::isa<clang::AbstractConditionalOperator>(expression));
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&expression)) noteCall(*call, around);
    const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&expression);
    if (!binary) return;
    const clang::BinaryOperatorKind kind =
        binary->isCompoundAssignmentOp()
            ? clang::BinaryOperator::getOpForCompoundAssignment(binary->getOpcode())
            : binary->getOpcode();
    note(Construct::FloatSum,
         clang::BinaryOperator::isAdditiveOp(kind) && binary->getType()->hasFloatingRepresentation());
    note(Construct::Division, kind == clang::BO_Div || kind == clang::BO_Rem);
    note(Construct::Shift, clang::BinaryOperator::isShiftOp(kind));
  }

  void noteCall(const clang::CallExpr& call, Surroundings around) {
    const clang::FunctionDecl* callee = call.getDirectCallee();
    if (!callee) return;
    if (const clang::FunctionDecl* definition = callee->getDefinition()) {
      note(Construct::CallNotInlined, definition->hasAttr<clang::NoInlineAttr>());
      calls.emplace(definition, around);
      return;
    }
    const std::string name = callee->getNameAsString();
    traits.builtins.insert(name);
    if (name == "barrier" || name == "work_group_barrier" || name == "sub_group_barrier")
      barriers.insert(around);
    note(Construct::Atomic, name.starts_with("atomic_") || name.starts_with("atom_"));
    note(Construct::ImageWrite, name.starts_with("write_image"));
    if (name != "printf") return;
    for (const clang::Expr* argument : call.arguments())
      note(Construct::PrintedVector, argument->getType()->isVectorType());
  }

  void noteType(clang::QualType written) {
    const clang::Type* type = written.getTypePtrOrNull();
    if (!type) return;
    while (type->isPointerType() || type->isArrayType()) type = type->getPointeeOrArrayElementType();
    note(Construct::Struct, type->isStructureType());
    note(Construct::Union, type->isUnionType());
    note(Construct::Floats, type->hasFloatingRepresentation());
    if (const auto* vector = type->getAs<clang::VectorType>()) {
      note(Construct::Vectors);
      note(Construct::ThreeVectors, vector->getNumElements() == 3);
    }
  }
};

Traits reachedFrom(const clang::FunctionDecl& kernel,
                   std::map<const clang::FunctionDecl*, FunctionSurvey>& surveys) {
  Traits traits;
  std::set<const clang::FunctionDecl*> counted;
  std::set<CallSite> reached;
  for (std::vector<CallSite> pending{{&kernel, {}}}; !pending.empty();) {
    const CallSite site = pending.back();
    pending.pop_back();
    if (!reached.insert(site).second) continue;
    const auto& [function, around] = site;
    const FunctionSurvey& own = surveys.try_emplace(function, *function).first->second;
    if (counted.insert(function).second) traits.add(own.traits);
    for (const Surroundings inner : own.barriers) traits.constructs.insert(inner.within(around).barrier());
    for (const auto& [callee, inner] : own.calls) pending.emplace_back(callee, inner.within(around));
  }
  return traits;
}

class SurveyAction : public clang::ASTFrontendAction {
 public:
  TraitsByKernel found;

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& /*compiler*/,
                                                        llvm::StringRef /*file*/) override {
    return std::make_unique<clang::ASTConsumer>();
  }

  void ExecuteAction() override {
    clang::ASTFrontendAction::ExecuteAction();
    found = findTraits(getCompilerInstance().getASTContext());
  }
};

}  // namespace

TraitsByKernel findTraits(const clang::ASTContext& context) {
  TraitsByKernel kernels;
  std::map<const clang::FunctionDecl*, FunctionSurvey> surveys;
  for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (function && isKernel(*function) && function->doesThisDeclarationHaveABody())
      kernels[function->getNameAsString()] = reachedFrom(*function, surveys);
  }
  return kernels;
}

TraitsByKernel survey(const SurveyRequest& request) {
  const auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  files->setCurrentWorkingDirectory(request.directory.empty() ? "/" : request.directory);
  for (const auto& [path, bytes] : request.includes)
    files->addFile(path, 0, llvm::MemoryBuffer::getMemBufferCopy(bytes, path));
  const CompileRequest& source = request.source;
  const BuildOptions options = parseBuildOptions(source.options);
  SurveyAction action;
  clang::IgnoringDiagConsumer diagnostics;
  runAction(action, diagnostics, source.path, source.source,
            {options.languageVersion.value_or(120), source.profile, source.deviceMacros, options}, *files);
  return std::move(action.found);
}

}  // namespace clv::frontend
