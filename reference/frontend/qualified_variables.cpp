// Clang's code says nothing of `const` and `restrict` variables, but it does pass annotations on. One ties a
// variable to its memory. Another, on a dummy that is declared next, shows where its initialisation ends.
#include <clang/AST/Attr.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "reference/frontend/llvm_queries.h"
#include "reference/frontend/prepare.h"
#include "reference/frontend/stages.h"
#include "reference/frontend/tree_marks.h"

namespace clv::frontend {
namespace {

// An index in Attempt::qualifiedVariables follows.
constexpr llvm::StringLiteral kDeclared = "clverdict.declared.", kInitialised = "clverdict.initialised.";

// A store to a union may go through another member than its const one.
bool hasConstPart(clang::QualType type, const clang::ASTContext& context) {
  type = context.getBaseElementType(type);
  const clang::RecordDecl* record = type->getAsRecordDecl();
  return type.isConstQualified() ||
         (record && !record->isUnion() && llvm::any_of(record->fields(), [&](const clang::FieldDecl* field) {
            return hasConstPart(field->getType(), context);
          }));
}

void markConstParts(clang::QualType type, uint64_t offset, const clang::ASTContext& context,
                    ir::ConstBytes& bytes) {
  if (type->isIncompleteType() || !hasConstPart(type, context)) return;
  const clang::QualType element = context.getBaseElementType(type);
  const uint64_t size = context.getTypeSize(type) / 8, stride = context.getTypeSize(element) / 8;
  if (element.isConstQualified()) {
    std::fill_n(bytes.begin() + static_cast<ptrdiff_t>(offset), size, true);
    return;
  }
  for (uint64_t at = offset; at < offset + size; at += stride) {
    for (const clang::FieldDecl* field : element->getAsRecordDecl()->fields())
      markConstParts(field->getType(), at + context.getFieldOffset(field) / 8, context, bytes);
  }
}

class VariableAnnotator {
 public:
  VariableAnnotator(clang::ASTContext& context, Attempt& attempt, TreeRepairs& repairs)
      : context_(context), attempt_(attempt), repairs_(repairs) {}

  void annotate(clang::FunctionDecl& function) {
    findAddressed(*function.getBody(), addressed_);
    for (clang::ParmVarDecl* parameter : function.parameters()) annotate(*parameter);
    annotateWithin(*function.getBody());
  }

  // Its entry, if it needs one.
  std::optional<size_t> annotate(clang::VarDecl& variable) {
    if (variable.isInvalidDecl()) return std::nullopt;
    const clang::QualType type = variable.getType();
    const bool isParameter = llvm::isa<clang::ParmVarDecl>(variable);
    const QualifiedVariable entry{
        .constBytes = addConstBytes(variable),
        .isRestrict = type->isPointerType() && type.isRestrictQualified() && !isParameter,
        .isParameter = isParameter};
    if (entry.constBytes == 0 && !entry.isRestrict) return std::nullopt;
    // Or else it would be the caller's object.
    if (!isParameter) variable.setNRVOVariable(false);
    attempt_.qualifiedVariables.push_back(entry);
    const size_t index = attempt_.qualifiedVariables.size() - 1;
    addAnnotation(variable, kDeclared, index);
    return index;
  }

 private:
  uint32_t addConstBytes(const clang::VarDecl& variable) {
    constexpr uint64_t kMostBytes = 1 << 24;
    const clang::QualType type = variable.getType(), element = context_.getBaseElementType(type);
    const bool isReachable = type->isAggregateType() || addressed_.contains(&variable);
    if (!isReachable || element->isIncompleteType() || !hasConstPart(type, context_)) return 0;
    ir::ConstBytes bytes{true};
    if (element.isConstQualified()) {
      if (!variable.hasLocalStorage() && variable.hasInit()) return 0;  // Clang makes it a constant
    } else if (const uint64_t size = context_.getTypeSize(element) / 8; size > kMostBytes) {
      attempt_.unmodelled.give("the const members of a struct of over 16 MiB are not checked");
      return 0;
    } else {
      bytes.assign(size, false);
      markConstParts(element, 0, context_, bytes);
    }
    attempt_.program.constBytes.push_back(std::move(bytes));
    return static_cast<uint32_t>(attempt_.program.constBytes.size() - 1);
  }

  void addAnnotation(clang::VarDecl& variable, llvm::StringRef kind, size_t index) {
    variable.addAttr(
        clang::AnnotateAttr::CreateImplicit(context_, kind.str() + std::to_string(index), nullptr, 0));
  }

  clang::VarDecl* dummyAfter(clang::VarDecl& variable, size_t index) {
    auto* dummy = clang::VarDecl::Create(
        context_, variable.getDeclContext(), variable.getLocation(), variable.getLocation(), nullptr,
        context_.getAddrSpaceQualType(context_.CharTy, clang::LangAS::opencl_private), nullptr,
        clang::SC_None);
    addAnnotation(*dummy, kInitialised, index);
    return dummy;
  }

  // It has no declaration to annotate.
  void checkCompoundLiteral(const clang::Stmt& statement) {
    const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&statement);
    const auto* cast = llvm::dyn_cast<clang::ImplicitCastExpr>(&statement);
    const clang::Expr* object = nullptr;
    if (unary && unary->getOpcode() == clang::UO_AddrOf) object = unary->getSubExpr();
    if (cast && cast->getCastKind() == clang::CK_ArrayToPointerDecay) object = cast->getSubExpr();
    while (const auto* member = object ? llvm::dyn_cast<clang::MemberExpr>(object->IgnoreParens()) : nullptr)
      object = member->getBase();
    if (object && llvm::isa<clang::CompoundLiteralExpr>(object->IgnoreParens()) &&
        hasConstPart(object->getType(), context_))
      attempt_.unmodelled.give("const on a compound literal is not checked",
                               pointOf(context_.getSourceManager(), object->getExprLoc()).line);
  }

  void annotateWithin(clang::Stmt& statement) {
    for (clang::Stmt* child : statement.children()) {
      if (child) annotateWithin(*child);
    }
    checkCompoundLiteral(statement);
    auto* declarations = llvm::dyn_cast<clang::DeclStmt>(&statement);
    if (!declarations) return;
    llvm::SmallVector<clang::Decl*> group;
    for (clang::Decl* each : declarations->decls()) {
      group.push_back(each);
      auto* variable = llvm::dyn_cast<clang::VarDecl>(each);
      const std::optional<size_t> index = variable ? annotate(*variable) : std::nullopt;
      if (index && variable->hasLocalStorage() && attempt_.qualifiedVariables[*index].constBytes != 0)
        group.push_back(dummyAfter(*variable, *index));
    }
    if (group.size() == static_cast<size_t>(declarations->decl_end() - declarations->decl_begin())) return;
    repairs_.emplace_back(
        [declarations, parsed = declarations->getDeclGroup()] { declarations->setDeclGroup(parsed); });
    declarations->setDeclGroup(clang::DeclGroupRef::Create(context_, group.data(), group.size()));
  }

  clang::ASTContext& context_;
  Attempt& attempt_;
  TreeRepairs& repairs_;
  DeclarationSet addressed_;
};

// The first operand of an annotation is the address, and the second its text.
std::optional<size_t> entryOf(const llvm::User& annotation, llvm::StringRef kind, const Attempt& attempt) {
  llvm::StringRef text;
  size_t index = 0;
  if (!llvm::getConstantStringInfo(annotation.getOperand(1), text) || !text.consume_front(kind) ||
      text.getAsInteger(10, index) || index >= attempt.qualifiedVariables.size())
    return std::nullopt;
  return index;
}

llvm::Instruction* freezeBefore(llvm::Value* value, llvm::Instruction& next) {
  auto* freeze = new llvm::FreezeInst(value);
  freeze->insertInto(next.getParent(), next.getIterator());
  freeze->setDebugLoc(next.getDebugLoc());
  return freeze;
}

bool hasLifetime(const llvm::Value& variable) {
  return llvm::any_of(variable.users(), [](const llvm::User* user) {
    return isIntrinsic(user, llvm::Intrinsic::lifetime_start);
  });
}

void markRestrict(llvm::Value& variable, VariableMarks& marks) {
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

}  // namespace

void findAddressed(const clang::Stmt& statement, DeclarationSet& addressed) {
  for (const clang::Stmt* child : statement.children()) {
    if (child) findAddressed(*child, addressed);
  }
  const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&statement);
  if (!unary || unary->getOpcode() != clang::UO_AddrOf) return;
  if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(unary->getSubExpr()->IgnoreParens()))
    addressed.insert(name->getDecl());
}

void annotateQualifiedVariables(clang::Decl& declaration, Attempt& attempt, TreeRepairs& repairs) {
  VariableAnnotator annotator(declaration.getASTContext(), attempt, repairs);
  if (auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration)) annotator.annotate(*variable);
  auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
  if (function && function->doesThisDeclarationHaveABody()) annotator.annotate(*function);
}

VariableMarks markQualifiedVariables(llvm::Function& function, const Attempt& attempt) {
  std::map<size_t, llvm::Instruction*> starts, ends;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (!isIntrinsic(&instruction, llvm::Intrinsic::var_annotation)) continue;
    if (const auto index = entryOf(instruction, kDeclared, attempt)) starts[*index] = &instruction;
    if (const auto index = entryOf(instruction, kInitialised, attempt)) ends[*index] = &instruction;
  }
  VariableMarks marks;
  for (const auto& [index, start] : starts) {
    const QualifiedVariable& entry = attempt.qualifiedVariables[index];
    llvm::Value* variable = start->getOperand(0)->stripPointerCasts();
    if (entry.isRestrict && hasLifetime(*variable)) markRestrict(*variable, marks);
    if (entry.isParameter) {
      marks[freezeBefore(variable, *start)] = {ir::Op::Seal, entry.constBytes};
    } else if (const auto end = ends.find(index); end != ends.end()) {
      // A loop may initialise it again within one life.
      if (!hasLifetime(*variable)) marks[freezeBefore(variable, *start)] = {ir::Op::Seal, 0};
      marks[freezeBefore(variable, *end->second)] = {ir::Op::Seal, entry.constBytes};
    }
    start->eraseFromParent();
  }
  // Each dummy then goes the way of any unused variable.
  for (const auto& [index, end] : ends) end->eraseFromParent();
  return marks;
}

uint32_t constBytesOf(const llvm::GlobalVariable& variable, const Attempt& attempt) {
  const llvm::GlobalVariable* list = variable.getParent()->getNamedGlobal("llvm.global.annotations");
  if (!list) return 0;
  for (const llvm::Value* each : list->getInitializer()->operand_values()) {
    const auto& annotation = llvm::cast<llvm::User>(*each);
    if (annotation.getOperand(0)->stripPointerCasts() != &variable) continue;
    if (const auto index = entryOf(annotation, kDeclared, attempt))
      return attempt.qualifiedVariables[*index].constBytes;
  }
  return 0;
}

}  // namespace clv::frontend
