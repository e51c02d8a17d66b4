// C leaves the order of most operands unspecified, as in `next(&seed) - next(&seed)`, and Clang picks one.
//
// A call's conflict that shows in the source is marked here. All others may depend on branches, indices or
// pointers, and are left to the machine (order_checker.h), which gets the tree of each full expression where
// there may be one.
#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include <utility>
#include "reference/frontend/stages.h"
#include "reference/frontend/tree_marks.h"

namespace clv::frontend {
namespace {

using llvm::dyn_cast;
using Order = ir::Expression::Order;

// A variable, then a member at each step, or null to follow a pointer. The elements of an array
// count as one place, and two pointers are taken not to alias.
using Place = std::vector<const clang::ValueDecl*>;

struct Effect {
  Place place;
  bool writes = false;
  bool inCall = false;
  uint16_t lanes = ir::Expression::kAllLanes;

  friend auto operator<=>(const Effect&, const Effect&) = default;
};
using Effects = std::set<Effect>;

// Printed text is a place too, with no variable.
const Place kOutput{nullptr};
// So is what no variable leads to, as in `*(c ? p : q)`.
const Place kAnywhere{nullptr, nullptr};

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
  if (!(a.writes || b.writes) || !(a.inCall || b.inCall) || a.place == kAnywhere) return false;
  const auto [restOfA, restOfB] =
      std::mismatch(a.place.begin(), a.place.end(), b.place.begin(), b.place.end());
  if (restOfA != a.place.end() && restOfB != b.place.end()) return false;
  // One contains the other, unless a pointer lies between them.
  return std::find(restOfA, a.place.end(), nullptr) == a.place.end() &&
         std::find(restOfB, b.place.end(), nullptr) == b.place.end();
}

// The lanes of the whole vector that an lvalue names, in order. Nothing if an index chooses them.
std::optional<llvm::SmallVector<uint32_t>> chosenLanes(const clang::Expr* lvalue) {
  lvalue = lvalue->IgnoreParens();
  llvm::SmallVector<uint32_t> lanes;
  const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(lvalue);
  if (subscript && subscript->getBase()->getType()->isVectorType()) return std::nullopt;
  const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(lvalue);
  if (!swizzle) return lanes;
  swizzle->getEncodedElementAccess(lanes);
  if (swizzle->isArrow()) return lanes;
  const auto ofBase = chosenLanes(swizzle->getBase());
  if (!ofBase || ofBase->empty()) return ofBase ? std::optional(lanes) : std::nullopt;
  for (uint32_t& lane : lanes) {
    if (lane >= ofBase->size()) return std::nullopt;  // the padding of a 3-vector
    lane = (*ofBase)[lane];
  }
  return lanes;
}

uint16_t laneMaskOf(const clang::Expr* lvalue) {
  const auto lanes = chosenLanes(lvalue);
  if (!lanes) return ir::Expression::kUnknownLanes;
  uint16_t mask = 0;
  for (const uint32_t lane : *lanes) mask |= 1U << lane % 16;
  return lanes->empty() ? ir::Expression::kAllLanes : mask;
}

bool mayShareLane(const Effect& a, const Effect& b) {
  return a.lanes == ir::Expression::kUnknownLanes || b.lanes == ir::Expression::kUnknownLanes ||
         (a.lanes & b.lanes) != 0;
}

// What an assignment, `++` or `--` changes; otherwise null.
const clang::Expr* modifiedBy(const clang::Stmt& statement) {
  if (const auto* binary = dyn_cast<clang::BinaryOperator>(&statement))
    return binary->isAssignmentOp() ? binary->getLHS() : nullptr;
  const auto* unary = dyn_cast<clang::UnaryOperator>(&statement);
  return unary && unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
}

bool isPlainAssignment(const clang::Stmt& statement) {
  const auto* binary = dyn_cast<clang::BinaryOperator>(&statement);
  return binary && binary->getOpcode() == clang::BO_Assign;
}

// Whether any access of Clang's code can stand for it.
bool mayAccess(const clang::Expr& expression) {
  if (const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(&expression))
    return swizzle->isArrow() || swizzle->getBase()->isLValue();
  return llvm::isa<clang::DeclRefExpr, clang::MemberExpr, clang::ArraySubscriptExpr, clang::UnaryOperator,
                   clang::BinaryOperator, clang::CallExpr>(expression);
}

// With vectors, `&&`, `||` and `?:` evaluate all their operands.
Order orderOfOperands(const clang::Stmt& statement) {
  bool isUnsequenced = llvm::isa<clang::CallExpr, clang::ArraySubscriptExpr>(statement);
  if (const auto* binary = dyn_cast<clang::BinaryOperator>(&statement))
    isUnsequenced = !binary->isCommaOp() && (!binary->isLogicalOp() || binary->getType()->isVectorType());
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(&statement))
    isUnsequenced = choice->getCond()->getType()->isVectorType();
  if (isUnsequenced) return Order::Unsequenced;
  return llvm::isa<clang::InitListExpr>(statement) ? Order::Indeterminate : Order::Sequenced;
}

bool hasSequencePointAfter(const clang::Stmt& operand, const clang::Stmt& parent) {
  if (!llvm::isa<clang::Expr>(parent) || llvm::isa<clang::CallExpr, clang::InitListExpr>(parent)) return true;
  return llvm::isa<clang::BinaryOperator, clang::AbstractConditionalOperator>(parent) &&
         orderOfOperands(parent) == Order::Sequenced && &operand == *parent.child_begin();
}

class OrderChecker {
 public:
  OrderChecker(const clang::SourceManager& sources, ExpressionTags& tags, Attempt& attempt)
      : sources_(sources), tags_(tags), attempt_(attempt) {}

  // What a call does to its parameters' targets and to program-scope variables.
  const Effects& effectsOfFunction(const clang::FunctionDecl& function) {
    const auto [known, isNew] = functions_.try_emplace(&function);
    if (!isNew) return known->second;
    FullExpression inCaller = std::exchange(present_, {});
    findAddressed(*function.getBody(), addressed_);
    known->second = visit(*function.getBody(), false);
    present_ = std::move(inCaller);
    return known->second;
  }

 private:
  struct FullExpression {
    bool mayMeet = false;    // two of its accesses
    DeclarationSet watched;  // the variables at which they may, and which would otherwise be registers
  };

  // `isOperand` holds for the statements of a GNU statement expression too.
  Effects visit(const clang::Stmt& statement, bool isOperand) {
    Effects effects;
    if (llvm::isa<clang::UnaryExprOrTypeTraitExpr>(statement)) return effects;
    isOperand |= llvm::isa<clang::Expr>(statement);
    // The store of an assignment follows both operands, but the load of a compound one need not.
    if (const auto* update = dyn_cast<clang::CompoundAssignOperator>(&statement))
      addAccess(effects, update->getLHS(), false);
    const bool unordered = orderOfOperands(statement) != Order::Sequenced;
    for (const clang::Stmt* child : statement.children()) {
      if (!child) continue;
      Effects ofChild = visit(*child, isOperand);
      if (unordered) {
        compare(effects, ofChild, *llvm::cast<clang::Expr>(&statement));
        noteMeetings(effects, ofChild);
        noteMeetings(ofChild, effects);
      }
      if (!isOperand && present_.mayMeet) {
        addTree(*child, statement, 0);
        present_ = {};
      }
      if (ofChild.size() > effects.size()) effects.swap(ofChild);
      effects.merge(ofChild);
    }
    Effects own;
    addOwnEffects(statement, own);
    // A call is complete before its value is used, and its arguments before it.
    if (!llvm::isa<clang::CallExpr>(statement) && !own.empty()) noteMeetings(effects, own, false);
    effects.merge(own);
    return effects;
  }

  bool isInMemory(const Effect& effect) const {
    const auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(effect.place[0]);
    return effect.place.size() > 1 ||
           (variable && (variable->getType()->isAggregateType() || !variable->hasLocalStorage() ||
                         addressed_.contains(variable)));
  }

  void noteMeetings(const Effects& writers, const Effects& others, bool countsCalls = true) {
    for (const Effect& writer : writers) {
      if (!writer.writes || (writer.inCall && !countsCalls)) continue;
      if (isInMemory(writer)) {
        present_.mayMeet = present_.mayMeet ||
                           std::ranges::any_of(others, [&](const Effect& each) { return isInMemory(each); });
        continue;
      }
      for (auto other = others.lower_bound({writer.place, false, false, 0});
           other != others.end() && other->place == writer.place; ++other) {
        if (!writer.place[0] || !mayShareLane(writer, *other)) continue;
        present_.mayMeet = true;
        present_.watched.insert(writer.place[0]);
      }
    }
  }

  // `chain` is that of the assignment whose value it is, if any.
  void addTree(const clang::Stmt& statement, const clang::Stmt& around, uint32_t parent, uint32_t chain = 0) {
    std::vector<ir::Expression>& nodes = attempt_.program.expressions;
    const auto node = static_cast<uint32_t>(nodes.size());
    const auto* expression = dyn_cast<clang::Expr>(&statement);
    const clang::Expr* target = modifiedBy(statement);
    const bool isStruct = expression && expression->getType()->isRecordType();
    const bool passesValueOn =
        isStruct || isPlainAssignment(statement) || llvm::isa<clang::ParenExpr>(statement);
    if (!passesValueOn) chain = 0;
    if (chain == 0 && isPlainAssignment(statement)) chain = node;
    nodes.push_back({.parent = parent,
                     .root = parent == 0 ? node : nodes[parent].root,
                     .chain = chain == 0 ? node : chain,
                     .operands = orderOfOperands(statement),
                     .endsInSequencePoint = hasSequencePointAfter(statement, around),
                     .modifies = target && !isStruct,
                     .isStruct = isStruct});
    if (expression && mayAccess(*expression)) {
      nodes[node].lanes = laneMaskOf(target ? target : expression);
      tags_.assign(*expression, node);
    }
    if (const std::optional<Place> place = target ? placeOf(target) : std::nullopt;
        place && place->size() == 1 && present_.watched.contains(place->front()))
      attempt_.watchedStores.insert(node);
    for (const clang::Stmt* child : statement.children()) {
      if (child) addTree(*child, statement, node, child == target ? 0 : chain);
    }
  }

  static void addAccess(Effects& effects, const clang::Expr* lvalue, bool writes) {
    effects.insert({placeOf(lvalue).value_or(kAnywhere), writes, false, laneMaskOf(lvalue)});
  }

  void addOwnEffects(const clang::Stmt& statement, Effects& effects) {
    if (const auto* cast = dyn_cast<clang::ImplicitCastExpr>(&statement)) {
      if (cast->getCastKind() == clang::CK_LValueToRValue) addAccess(effects, cast->getSubExpr(), false);
    } else if (const clang::Expr* target = modifiedBy(statement)) {
      addAccess(effects, target, true);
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
      if (!variable || variable->hasGlobalStorage()) addInCall(effects, inner, effect.writes);
      const bool isThroughPointer = std::ranges::count(inner, nullptr) > 0;
      // The callee may have that pointer from anywhere.
      if (variable && isThroughPointer) addInCall(effects, kAnywhere, effect.writes);
      const auto* parameter = llvm::dyn_cast_or_null<clang::ParmVarDecl>(variable);
      if (!parameter || inner.size() < 2 || inner[1] ||
          parameter->getFunctionScopeIndex() >= call.getNumArgs())
        continue;
      std::optional<Place> place = targetOf(call.getArg(parameter->getFunctionScopeIndex()));
      if (place) place->insert(place->end(), inner.begin() + 2, inner.end());
      addInCall(effects, place, effect.writes);
    }
  }

  static void addBuiltinCall(const clang::CallExpr& call, Effects& effects) {
    const clang::FunctionDecl& callee = *call.getDirectCallee();
    if (callee.getName() == "printf") addInCall(effects, kOutput, true);
    for (unsigned i = 0; i < std::min(call.getNumArgs(), callee.getNumParams()); ++i) {
      const clang::QualType type = callee.getParamDecl(i)->getType();
      if (!type->isPointerType()) continue;
      const bool writes = !type->getPointeeType().isConstQualified() && !callee.getName().contains("load");
      addInCall(effects, targetOf(call.getArg(i)), writes);
    }
  }

  static void addInCall(Effects& effects, const std::optional<Place>& place, bool writes) {
    effects.insert({place.value_or(kAnywhere), writes, true});
  }

  void compare(const Effects& earlier, const Effects& later, const clang::Expr& expression) {
    for (const Effect& b : later) {
      for (auto a = earlier.lower_bound({{b.place[0]}, false, false, 0});
           a != earlier.end() && a->place[0] == b.place[0]; ++a) {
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
  ExpressionTags& tags_;
  Attempt& attempt_;
  std::map<const clang::FunctionDecl*, Effects> functions_;
  DeclarationSet addressed_;
  FullExpression present_;
};

}  // namespace

void checkEvaluationOrder(clang::ASTContext& context, ExpressionTags& tags, Attempt& attempt) {
  OrderChecker checker(context.getSourceManager(), tags, attempt);
  for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
    const auto* function = dyn_cast<clang::FunctionDecl>(declaration);
    if (function && function->doesThisDeclarationHaveABody()) checker.effectsOfFunction(*function);
  }
}

}  // namespace clv::frontend
