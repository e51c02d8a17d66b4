// C leaves the order of most operands unspecified, as in `next(&seed) - next(&seed)`. Clang picks one,
// and its own warning covers only plain variables that no call modifies.
//
// A conflict that shows in the source is marked here. One that depends on indices or pointers is left to the
// machine (order_checker.h), which gets the tree of each full expression where there may be one.
#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include <utility>
#include "reference/frontend/stages.h"

namespace clv::frontend {
namespace {

using llvm::dyn_cast;

// A variable, then a member at each step, or null to follow a pointer. The elements of an array
// count as one place, and two pointers are taken not to alias.
using Place = std::vector<const clang::ValueDecl*>;

struct Effect {
  Place place;
  bool writes = false;
  bool inCall = false;

  friend auto operator<=>(const Effect&, const Effect&) = default;
};
using Effects = std::set<Effect>;

// Printed text is a place too, with no variable.
const Place kOutput{nullptr};

std::optional<Place> targetOf(const clang::Expr* pointer);

std::optional<Place> placeOf(const clang::Expr* lvalue) {
  lvalue = lvalue->IgnoreParens();
  if (const auto* reference = dyn_cast<clang::DeclRefExpr>(lvalue)) return Place{reference->getDecl()};
  if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(lvalue)) {
    const clang::Expr* base = subscript->getBase();
    return base->getType()->isPointerType() ? targetOf(base) : placeOf(base);
  }
  if (const auto* lanes = dyn_cast<clang::ExtVectorElementExpr>(lvalue))
    return lanes->isArrow() ? targetOf(lanes->getBase()) : placeOf(lanes->getBase());
  if (const auto* member = dyn_cast<clang::MemberExpr>(lvalue)) {
    std::optional<Place> place = member->isArrow() ? targetOf(member->getBase()) : placeOf(member->getBase());
    if (place) place->push_back(member->getMemberDecl());
    return place;
  }
  const auto* unary = dyn_cast<clang::UnaryOperator>(lvalue);
  return unary && unary->getOpcode() == clang::UO_Deref ? targetOf(unary->getSubExpr()) : std::nullopt;
}

std::optional<Place> targetOf(const clang::Expr* pointer) {
  pointer = pointer->IgnoreParenCasts();
  if (pointer->getType()->isArrayType()) return placeOf(pointer);
  if (const auto* sum = dyn_cast<clang::BinaryOperator>(pointer); sum && sum->isAdditiveOp())
    return targetOf(sum->getLHS()->getType()->isPointerType() ? sum->getLHS() : sum->getRHS());
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(pointer)) {
    if (unary->getOpcode() == clang::UO_AddrOf) return placeOf(unary->getSubExpr());
    if (unary->isIncrementDecrementOp()) return targetOf(unary->getSubExpr());
  }
  std::optional<Place> place = placeOf(pointer);
  if (place) place->push_back(nullptr);
  return place;
}

bool conflict(const Effect& a, const Effect& b) {
  if (!(a.writes || b.writes) || !(a.inCall || b.inCall)) return false;
  const auto [restOfA, restOfB] =
      std::mismatch(a.place.begin(), a.place.end(), b.place.begin(), b.place.end());
  if (restOfA != a.place.end() && restOfB != b.place.end()) return false;
  // One contains the other, unless a pointer lies between them.
  return std::find(restOfA, a.place.end(), nullptr) == a.place.end() &&
         std::find(restOfB, b.place.end(), nullptr) == b.place.end();
}

bool hasUnorderedOperands(const clang::Stmt& statement) {
  if (const auto* binary = dyn_cast<clang::BinaryOperator>(&statement))
    return !binary->isCommaOp() && !(binary->isLogicalOp() && !binary->getType()->isVectorType());
  return llvm::isa<clang::CallExpr, clang::InitListExpr, clang::ArraySubscriptExpr>(statement);
}

ir::Expression::Kind kindOf(const clang::Stmt& statement) {
  using enum ir::Expression::Kind;
  const auto* binary = dyn_cast<clang::BinaryOperator>(&statement);
  if (binary && binary->isAssignmentOp()) return Assignment;
  if (llvm::isa<clang::CallExpr>(statement)) return Call;
  if (hasUnorderedOperands(statement)) return Unordered;
  return llvm::isa<clang::UnaryOperator, clang::CastExpr, clang::ParenExpr, clang::MemberExpr>(statement)
             ? Plain
             : Sequenced;
}

class OrderChecker {
 public:
  OrderChecker(const clang::SourceManager& sources, Attempt& attempt)
      : sources_(sources), attempt_(attempt) {}

  // What a call does to its parameters' targets and to program-scope variables.
  const Effects& effectsOfFunction(const clang::FunctionDecl& function) {
    const auto [known, isNew] = functions_.try_emplace(&function);
    if (!isNew) return known->second;
    const bool inCaller = std::exchange(mayMeet_, false);
    known->second = visit(*function.getBody());
    mayMeet_ = inCaller;
    return known->second;
  }

 private:
  Effects visit(const clang::Stmt& statement) {
    Effects effects;
    if (llvm::isa<clang::UnaryExprOrTypeTraitExpr>(statement)) return effects;
    const auto* assignment = dyn_cast<clang::BinaryOperator>(&statement);
    // The store of an assignment follows both operands, but the load of a compound one need not.
    if (assignment && assignment->isCompoundAssignmentOp())
      add(effects, placeOf(assignment->getLHS()), false);
    const bool unordered = hasUnorderedOperands(statement);
    for (const clang::Stmt* child : statement.children()) {
      if (!child) continue;
      Effects ofChild = visit(*child);
      if (unordered) {
        compare(effects, ofChild, *llvm::cast<clang::Expr>(&statement));
        mayMeet_ |= mayMeet(effects, ofChild) || mayMeet(ofChild, effects);
        mayMeet_ |= assignment && assignment->isAssignmentOp() &&
                    std::ranges::any_of(ofChild, [&](const Effect& each) {
                      return each.writes && !each.inCall && isInMemory(each);
                    });
      }
      if (!llvm::isa<clang::Expr>(statement) && std::exchange(mayMeet_, false)) addTree(*child, 0);
      if (ofChild.size() > effects.size()) effects.swap(ofChild);
      effects.merge(ofChild);
    }
    addOwnEffects(statement, effects);
    return effects;
  }

  bool isInMemory(const Effect& effect) const {
    const clang::ValueDecl* variable = effect.place[0];
    return variable && (effect.place.size() > 1 || variable->getType()->isAggregateType() ||
                        addressed_.contains(variable));
  }

  bool mayMeet(const Effects& writers, const Effects& others) const {
    return std::ranges::any_of(writers,
                               [&](const Effect& each) { return each.writes && isInMemory(each); }) &&
           std::ranges::any_of(others, [&](const Effect& each) { return isInMemory(each); });
  }

  // Where several nodes share a point, as those of a macro do, the outermost stands for them.
  void addTree(const clang::Stmt& statement, uint32_t parent) {
    const auto* expression = dyn_cast<clang::Expr>(&statement);
    if (!expression) return;
    std::vector<ir::Expression>& nodes = attempt_.program.expressions;
    const auto node = static_cast<uint32_t>(nodes.size());
    nodes.push_back({parent, parent == 0 ? node : nodes[parent].root, kindOf(statement)});
    attempt_.expressionAt.emplace(pointOf(sources_, expression->getExprLoc()), node);
    for (const clang::Stmt* child : statement.children()) {
      if (child) addTree(*child, node);
    }
  }

  void addOwnEffects(const clang::Stmt& statement, Effects& effects) {
    if (const auto* cast = dyn_cast<clang::ImplicitCastExpr>(&statement)) {
      if (cast->getCastKind() == clang::CK_LValueToRValue) add(effects, placeOf(cast->getSubExpr()), false);
    } else if (const auto* binary = dyn_cast<clang::BinaryOperator>(&statement)) {
      if (binary->isAssignmentOp()) add(effects, placeOf(binary->getLHS()), true);
    } else if (const auto* unary = dyn_cast<clang::UnaryOperator>(&statement)) {
      if (unary->isIncrementDecrementOp()) add(effects, placeOf(unary->getSubExpr()), true);
      const auto* reference = dyn_cast<clang::DeclRefExpr>(unary->getSubExpr()->IgnoreParens());
      if (reference && unary->getOpcode() == clang::UO_AddrOf) addressed_.insert(reference->getDecl());
    } else if (const auto* call = dyn_cast<clang::CallExpr>(&statement); call && call->getDirectCallee()) {
      if (const clang::FunctionDecl* definition = call->getDirectCallee()->getDefinition()) {
        addCall(*call, *definition, effects);
      } else {
        addBuiltinCall(*call, effects);
      }
    }
  }

  void addCall(const clang::CallExpr& call, const clang::FunctionDecl& callee, Effects& effects) {
    for (const Effect& effect : effectsOfFunction(callee)) {
      const Place& inner = effect.place;
      const auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(inner[0]);
      if (!variable || variable->hasGlobalStorage()) add(effects, inner, effect.writes, true);
      const auto* parameter = llvm::dyn_cast_or_null<clang::ParmVarDecl>(variable);
      if (!parameter || inner.size() < 2 || inner[1] ||
          parameter->getFunctionScopeIndex() >= call.getNumArgs())
        continue;
      std::optional<Place> place = targetOf(call.getArg(parameter->getFunctionScopeIndex()));
      if (place) place->insert(place->end(), inner.begin() + 2, inner.end());
      add(effects, place, effect.writes, true);
    }
  }

  static void addBuiltinCall(const clang::CallExpr& call, Effects& effects) {
    const clang::FunctionDecl& callee = *call.getDirectCallee();
    if (callee.getName() == "printf") add(effects, kOutput, true, true);
    for (unsigned i = 0; i < std::min(call.getNumArgs(), callee.getNumParams()); ++i) {
      const clang::QualType type = callee.getParamDecl(i)->getType();
      if (!type->isPointerType()) continue;
      const bool writes = !type->getPointeeType().isConstQualified() && !callee.getName().contains("load");
      add(effects, targetOf(call.getArg(i)), writes, true);
    }
  }

  static void add(Effects& effects, const std::optional<Place>& place, bool writes, bool inCall = false) {
    if (place) effects.insert({*place, writes, inCall});
  }

  void compare(const Effects& earlier, const Effects& later, const clang::Expr& expression) {
    for (const Effect& b : later) {
      for (auto a = earlier.lower_bound({{b.place[0]}}); a != earlier.end() && a->place[0] == b.place[0];
           ++a) {
        if (!conflict(*a, b)) continue;
        const std::string name = b.place[0] ? "'" + b.place[0]->getNameAsString() + "'" : "printf";
        attempt_.pitfalls.emplace(pointOf(sources_, expression.getExprLoc()),
                                  Pitfall{ir::Op::Unspecified, "the order of two uses of " + name +
                                                                   " is unspecified, and one changes it"});
        return;
      }
    }
  }

  const clang::SourceManager& sources_;
  Attempt& attempt_;
  std::map<const clang::FunctionDecl*, Effects> functions_;
  std::set<const clang::ValueDecl*> addressed_;
  bool mayMeet_ = false;  // two accesses of the present full expression
};

}  // namespace

void checkEvaluationOrder(clang::ASTContext& context, Attempt& attempt) {
  OrderChecker checker(context.getSourceManager(), attempt);
  for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
    const auto* function = dyn_cast<clang::FunctionDecl>(declaration);
    if (function && function->doesThisDeclarationHaveABody()) checker.effectsOfFunction(*function);
  }
}

}  // namespace clv::frontend
