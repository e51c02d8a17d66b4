// Finds cuts on Clang's syntax tree.
#include "reference/frontend/outline.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Lexer.h>

#include <algorithm>

#include "reference/frontend/run_action.h"
#include "reference/frontend/spelling.h"
#include "reference/frontend/watched_files.h"

namespace clv::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

// A longer initialiser reads better under its variable's name than within another expression.
constexpr size_t kLongestInlined = 48, kLongestRepeated = 18;

std::vector<SpelledToken> tokensOf(const clang::ASTContext& context) {
  const clang::SourceManager& sources = context.getSourceManager();
  const clang::FileID file = sources.getMainFileID();
  clang::Lexer lexer(file, sources.getBufferOrFake(file), sources, context.getLangOpts());
  std::vector<SpelledToken> tokens;
  bool inDirective = false;
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
    if (token.isAtStartOfLine()) inDirective = token.is(clang::tok::hash);
    const uint32_t begin = sources.getFileOffset(token.getLocation());
    tokens.push_back({{begin, begin + token.getLength()}, inDirective, token.isAtStartOfLine()});
  }
  return tokens;
}

bool bindsLoosely(const clang::Expr* expression) {
  return isa<clang::BinaryOperator, clang::AbstractConditionalOperator>(expression->IgnoreImplicit());
}

// Where an expression stands.
enum class Position : uint8_t { InOperator, Alone, Argument, Discarded };

Position settingOf(const clang::Stmt* child, const clang::Expr* parent) {
  if (isa<clang::CallExpr>(parent)) return Position::Argument;
  const auto* binary = dyn_cast<clang::BinaryOperator>(parent);
  const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(parent);
  const bool alone = isa<clang::ParenExpr, clang::InitListExpr>(parent) ||
                     (binary && binary->isAssignmentOp() && child == binary->getRHS()) ||
                     (subscript && child == subscript->getRHS());
  return alone ? Position::Alone : Position::InOperator;
}

class Outliner {
 public:
  Outliner(clang::ASTContext& context, const OutlineRequest& request, Outline& outline)
      : context_(context),
        request_(request),
        outline_(outline),
        spelling_(request.source.source, tokensOf(context)) {}

  void run() {
    for (const clang::Decl* declaration : context_.getTranslationUnitDecl()->decls()) {
      if (!spanOf(declaration).empty()) visitTopLevel(declaration);
    }
    if (wants(CutKind::Unused)) {
      for (const clang::FunctionDecl* function : functions_) cutParameters(function);
      add(spelling_.cutUnreachable(items_, request_.kernel));
    } else if (wants(CutKind::Definitions)) {
      for (const clang::FunctionDecl* function : functions_) inlineFunction(function);
      for (const auto& [variable, statement] : variables_) inlineVariable(variable, statement);
      add(spelling_.inlineTypedefs(items_));
    } else if (wants(CutKind::Decorations)) {
      add(spelling_.cutDecorations());
    }
  }

 private:
  struct Use {
    Span span;
    Position setting;
    Span statement;  // the one around it that stands in a block
    const clang::Expr* expression;
  };

  bool wants(CutKind kind) const { return request_.kind == kind; }
  std::string textOf(Span span) const { return std::string(spelling_.textOf(span)); }
  void add(const std::vector<Cut>& cuts) {
    outline_.cuts.insert(outline_.cuts.end(), cuts.begin(), cuts.end());
  }
  void replace(Span span, std::string text) {
    if (!span.empty()) outline_.cuts.push_back({{{span, std::move(text)}}, depth_});
  }
  void keepOnly(Span whole, Span part, const std::string& before = "", const std::string& after = "") {
    if (!whole.holds(part) || whole == part) return;
    outline_.cuts.push_back({{{{whole.begin, part.begin}, before}, {{part.end, whole.end}, after}}, depth_});
  }

  // Empty unless the range is a whole stretch of the main file.
  Span spanOf(clang::SourceRange range) const {
    const clang::SourceManager& sources = context_.getSourceManager();
    const clang::CharSourceRange characters = clang::Lexer::makeFileCharRange(
        clang::CharSourceRange::getTokenRange(range), sources, context_.getLangOpts());
    if (characters.isInvalid() || !sources.isWrittenInMainFile(characters.getBegin())) return {};
    return {sources.getFileOffset(characters.getBegin()), sources.getFileOffset(characters.getEnd())};
  }
  template <class Node>
  Span spanOf(const Node* node) const {
    return node ? spanOf(node->getSourceRange()) : Span{};
  }
  Span statementSpan(const clang::Stmt* statement) const {
    return spelling_.withSemicolon(spanOf(statement));
  }

  void visitTopLevel(const clang::Decl* declaration) {
    const auto* function = dyn_cast<clang::FunctionDecl>(declaration);
    const bool hasBody = function && function->doesThisDeclarationHaveABody();
    const Span span = spanOf(declaration);
    const uint32_t end = hasBody ? span.end : spelling_.endOfDeclaration(span.end - 1);
    if (items_.empty() || items_.back().end < end) items_.push_back({.end = end});
    items_.back().isTypedef |= isa<clang::TypedefDecl>(declaration);
    visitNames(declaration);
    if (const auto* variable = dyn_cast<clang::VarDecl>(declaration)) {
      statement_ = {span.begin, end};
      variables_.emplace_back(variable, statement_);
      visitExpression(variable->getInit(), Position::Alone);
    }
    if (!hasBody) return;
    functions_.push_back(function);
    if (function->getNameAsString() == request_.kernel) {
      for (const clang::ParmVarDecl* parameter : function->parameters())
        outline_.parameters.push_back(spanOf(parameter));
      outline_.body = spanOf(function->getBody());
    }
    visitStatement(function->getBody(), nullptr);
  }

  void visitNames(const clang::Decl* declaration) {
    const auto* named = dyn_cast<clang::NamedDecl>(declaration);
    if (named && !isa<clang::FieldDecl>(named)) items_.back().names.insert(named->getNameAsString());
    const auto* tag = dyn_cast<clang::TagDecl>(declaration);
    if (!tag) return;
    std::map<uint32_t, std::vector<const clang::Decl*>> fieldsByStart;
    for (const clang::Decl* member : tag->decls()) {
      visitNames(member);
      if (isa<clang::FieldDecl>(member)) fieldsByStart[spanOf(member).begin].push_back(member);
    }
    if (!wants(CutKind::Fields)) return;
    for (const auto& [begin, fields] : fieldsByStart)
      cutDeclarators(fields, {begin, spelling_.endOfDeclaration(spanOf(fields.back()).end)});
  }

  // One item of a list with its comma, in such a way that the cuts of any unused items can be made together.
  static Span spanInList(const std::vector<Span>& list, size_t index, bool usedOneFollows) {
    if (std::any_of(list.begin(), list.end(), [](Span span) { return span.empty(); })) return {};
    if (usedOneFollows) return {list[index].begin, list[index + 1].begin};
    return {index == 0 ? list[0].begin : list[index - 1].end, list[index].end};
  }

  static bool isUsed(const clang::Decl* declaration) { return declaration->isReferenced(); }

  void cutDeclarators(const std::vector<const clang::Decl*>& declarators, Span whole) {
    if (std::none_of(declarators.begin(), declarators.end(), isUsed)) return replace(whole, "");
    std::vector<Span> list;
    list.reserve(declarators.size());
    for (const clang::Decl* each : declarators)
      list.push_back(spanOf(clang::SourceRange(each->getLocation(), each->getEndLoc())));
    for (size_t i = 0; i < list.size(); ++i) {
      if (isUsed(declarators[i])) continue;
      replace(spanInList(list, i, std::any_of(declarators.begin() + i, declarators.end(), isUsed)), "");
    }
  }

  void cutParameters(const clang::FunctionDecl* function) {
    std::vector<std::vector<Span>> lists;
    const auto addList = [&](const auto& nodes) {
      std::vector<Span> list;
      for (const auto* node : nodes) list.push_back(spanOf(node));
      if (list.size() == function->getNumParams()) lists.push_back(std::move(list));
    };
    for (const clang::FunctionDecl* each : function->redecls()) addList(each->parameters());
    for (const Use& call : uses_[function->getCanonicalDecl()])
      addList(llvm::cast<clang::CallExpr>(call.expression)->arguments());
    const llvm::ArrayRef<clang::ParmVarDecl*> parameters = function->parameters();
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (isUsed(parameters[i])) continue;
      const bool usedOneFollows = std::any_of(parameters.begin() + i, parameters.end(), isUsed);
      Cut cut;
      for (const std::vector<Span>& list : lists)
        cut.edits.push_back({spanInList(list, i, usedOneFollows), ""});
      add({cut});
    }
  }

  // The body goes before the statement of the only call, and the call becomes what the body returns.
  void inlineFunction(const clang::FunctionDecl* function) {
    const std::vector<Use>& calls = uses_[function->getCanonicalDecl()];
    const auto* body = dyn_cast<clang::CompoundStmt>(function->getBody());
    if (calls.size() != 1 || !body || spanOf(body).empty() || !calls[0].statement.holds(calls[0].span))
      return;
    const Use& use = calls[0];
    const auto* call = llvm::cast<clang::CallExpr>(use.expression);
    std::string moved;
    for (unsigned i = 0; i < std::min(call->getNumArgs(), function->getNumParams()); ++i) {
      const clang::ParmVarDecl* parameter = function->getParamDecl(i);
      const std::string argument = textOf(spanOf(call->getArg(i)));
      if (argument != parameter->getName()) moved += textOf(spanOf(parameter)) + " = " + argument + ";\n";
    }
    const auto* last = body->body_empty() ? nullptr : dyn_cast<clang::ReturnStmt>(body->body_back());
    const Span inside{spanOf(body).begin + 1, last ? spanOf(last).begin : spanOf(body).end - 1};
    if (!inside.empty()) moved += textOf(inside);
    const std::string value = last && last->getRetValue() ? wrapped(last->getRetValue(), use.setting) : "";
    const std::string rest =
        textOf({use.statement.begin, use.span.begin}) + value + textOf({use.span.end, use.statement.end});
    const std::string bare = moved + rest, braced = "{" + bare + "}";
    for (const std::string& text : {bare, braced})
      add({Cut{{{spanOf(function), ""}, {use.statement, text}}}});
  }

  std::string wrapped(const clang::Expr* expression, Position setting) const {
    const std::string text = textOf(spanOf(expression));
    return setting == Position::InOperator && bindsLoosely(expression) ? "(" + text + ")" : text;
  }

  void inlineVariable(const clang::VarDecl* variable, Span statement) {
    const std::vector<Use>& uses = uses_[variable];
    if (uses.empty() || statement.empty()) return;
    Cut cut{{{statement, ""}}};
    const clang::Expr* value = variable->getInit();
    if (!value) {
      // The declaration joins the first assignment.
      const Use& first = *std::min_element(uses.begin(), uses.end(),
                                           [](auto& a, auto& b) { return a.span.begin < b.span.begin; });
      if (first.span.begin != first.statement.begin || variable->getType()->isArrayType()) return;
      cut.edits.push_back({first.span, textOf(spanOf(variable))});
      return add({cut});
    }
    const size_t length = textOf(spanOf(value)).size();
    if (isa<clang::InitListExpr>(value) || length > (uses.size() == 1 ? kLongestInlined : kLongestRepeated))
      return;
    for (const Use& use : uses) cut.edits.push_back({use.span, wrapped(value, use.setting)});
    add({cut});
  }

  void visitDeclarations(const clang::DeclStmt* statement) {
    const std::vector<const clang::Decl*> declarations(statement->decl_begin(), statement->decl_end());
    if (wants(CutKind::Unused)) cutDeclarators(declarations, statementSpan(statement));
    for (const clang::Decl* each : llvm::reverse(declarations)) {
      const auto* variable = dyn_cast<clang::VarDecl>(each);
      if (!variable) continue;
      if (statement->isSingleDecl()) variables_.emplace_back(variable, statementSpan(statement));
      visitExpression(variable->getInit(), Position::Alone);
    }
  }

  void visitStatement(const clang::Stmt* statement, const clang::Stmt* parent) {
    if (!statement) return;
    const bool inBlock = llvm::isa_and_nonnull<clang::CompoundStmt>(parent);
    const Span around = statement_;
    if (inBlock) statement_ = statementSpan(statement);
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(statement)) {
      visitDeclarations(declarations);
    } else {
      if (inBlock && wants(CutKind::Statements)) replace(statement_, "");
      if (parent && wants(CutKind::Wrappers)) unwrap(statement, inBlock);
      if (const auto* expression = dyn_cast<clang::Expr>(statement)) {
        visitExpression(expression, inBlock ? Position::Discarded : Position::Alone);
      } else {
        const uint32_t deeper = parent && isa<clang::CompoundStmt>(statement) ? 1 : 0;
        depth_ += deeper;
        for (const clang::Stmt* child : lastFirst(statement)) visitStatement(child, statement);
        depth_ -= deeper;
      }
    }
    statement_ = around;
  }

  static std::vector<const clang::Stmt*> lastFirst(const clang::Stmt* parent) {
    std::vector<const clang::Stmt*> children;
    for (const clang::Stmt* child : parent->children()) children.push_back(child);
    std::reverse(children.begin(), children.end());
    return children;
  }

  void keepBody(Span whole, const clang::Stmt* body, bool inBlock, const std::string& before = "") {
    const Span part = statementSpan(body), braces = spanOf(body);
    if (part.empty()) return;
    if (inBlock && isa<clang::CompoundStmt>(body))
      keepOnly(whole, {braces.begin + 1, braces.end - 1}, before);
    // Braces keep apart the variables of one name.
    keepOnly(whole, part, before.empty() ? "" : "{" + before, before.empty() ? "" : "}");
  }

  void unwrap(const clang::Stmt* statement, bool inBlock) {
    const Span whole = statementSpan(statement);
    if (const auto* choice = dyn_cast<clang::IfStmt>(statement)) {
      keepBody(whole, choice->getThen(), inBlock);
      keepBody(whole, choice->getElse(), inBlock);
      if (choice->getElse()) keepOnly(whole, {whole.begin, statementSpan(choice->getThen()).end});
    } else if (const auto* counted = dyn_cast<clang::ForStmt>(statement)) {
      keepBody(whole, counted->getBody(), inBlock, textOf(statementSpan(counted->getInit())));
    } else if (const auto* bottomTested = dyn_cast<clang::DoStmt>(statement)) {
      keepBody(whole, bottomTested->getBody(), inBlock);
    } else if (isa<clang::WhileStmt, clang::SwitchStmt, clang::SwitchCase, clang::LabelStmt>(statement)) {
      keepBody(whole, lastFirst(statement).front(), inBlock);
    } else if (const auto* block = dyn_cast<clang::CompoundStmt>(statement)) {
      if (inBlock || block->size() == 1) keepBody(whole, block, true);
    }
  }

  void visitExpression(const clang::Expr* written, Position setting) {
    if (!written) return;
    const clang::Expr* expression = written->IgnoreImplicit();
    const Use use{spanOf(expression), setting, statement_, expression};
    const auto* call = dyn_cast<clang::CallExpr>(expression);
    if (call && call->getDirectCallee()) uses_[call->getDirectCallee()->getCanonicalDecl()].push_back(use);
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(expression);
        name && isa<clang::VarDecl>(name->getDecl()))
      uses_[name->getDecl()].push_back(use);

    std::vector<const clang::Expr*> operands;
    for (const clang::Stmt* child : lastFirst(expression)) {
      const auto* operand = llvm::dyn_cast_or_null<clang::Expr>(child);
      if (operand && !(call && operand == call->getCallee())) operands.push_back(operand);
    }
    if (wants(CutKind::Expressions) && !use.span.empty()) {
      if (written->isPRValue() && setting != Position::Discarded) makeConstant(use);
      for (const clang::Expr* operand : operands) keepOperand(use, operand);
      simplifyOperator(use);
    }
    for (const clang::Expr* operand : operands) visitExpression(operand, settingOf(operand, expression));
  }

  // The type of an argument chooses among overloads.
  std::string constantOf(clang::QualType type, Position setting, const std::string& digits) const {
    if (type->isSpecificBuiltinType(clang::BuiltinType::Float)) return digits + ".0f";
    if (type->isSpecificBuiltinType(clang::BuiltinType::Double)) return digits + ".0";
    const bool plain = type->isSpecificBuiltinType(clang::BuiltinType::Int) ||
                       (type->isIntegerType() && setting != Position::Argument);
    if (plain) return digits;
    if (type->isSpecificBuiltinType(clang::BuiltinType::UInt)) return digits + "u";
    return "(" + type.getUnqualifiedType().getAsString() + ")" + digits;
  }

  void makeConstant(const Use& use) {
    const clang::QualType type = use.expression->getType();
    if ((!type->isArithmeticType() && !type->isVectorType()) || isa<clang::InitListExpr>(use.expression))
      return;
    // A macro of OpenCL C, such as a fence's flag, says more than its number.
    if (use.expression->getBeginLoc().isMacroID() && textOf(use.span).find('(') == std::string::npos) return;
    const clang::Expr* bare = use.expression->IgnoreParenCasts();
    double value = 2;
    const auto* integer = dyn_cast<clang::IntegerLiteral>(bare);
    if (integer) value = integer->getValue().roundToDouble();
    if (const auto* real = dyn_cast<clang::FloatingLiteral>(bare))
      value = real->getValueAsApproximateDouble();
    if (value == 0 || value == 1) return;
    for (const char* digits : {"0", "1"}) replace(use.span, constantOf(type, use.setting, digits));
    // Loops get shorter.
    if (!integer || value < 4 || value > 1 << 24 || use.setting == Position::Argument) return;
    for (const int divisor : {16, 2}) {
      if (value >= 2 * divisor) replace(use.span, std::to_string(static_cast<int>(value) / divisor));
    }
  }

  void keepOperand(const Use& use, const clang::Expr* operand) {
    const clang::QualType whole = use.expression->getType(), part = operand->getType();
    const bool fits =
        use.setting == Position::Discarded
            ? operand->HasSideEffects(context_)
            : context_.hasSameUnqualifiedType(whole, part) ||
                  (part->isArithmeticType() && (whole->isArithmeticType() || whole->isVectorType()));
    if (!fits || isa<clang::InitListExpr>(operand) || isa<clang::InitListExpr>(use.expression)) return;
    const bool needsParentheses =
        use.setting == Position::InOperator && bindsLoosely(operand) && !bindsLoosely(use.expression);
    if (needsParentheses && isa<clang::ParenExpr>(use.expression)) return;
    keepOnly(use.span, spanOf(operand), needsParentheses ? "(" : " ", needsParentheses ? ")" : " ");
  }

  void simplifyOperator(const Use& use) {
    if (const auto* update = dyn_cast<clang::CompoundAssignOperator>(use.expression))
      replace(spanOf(clang::SourceRange(update->getOperatorLoc())), "=");
    const auto* list = dyn_cast<clang::InitListExpr>(use.expression);
    if (list && list->getSyntacticForm()) list = list->getSyntacticForm();
    if (!list || list->getNumInits() < 2) return;
    const Span last = spanOf(list->getInit(list->getNumInits() - 1));
    for (const unsigned kept : {1U, list->getNumInits() / 2}) {
      const Span end = spanOf(list->getInit(kept - 1));
      if (!end.empty()) replace({end.end, last.end}, "");
    }
  }

  clang::ASTContext& context_;
  const OutlineRequest& request_;
  Outline& outline_;
  const Spelling spelling_;
  std::vector<TopLevelItem> items_;
  std::vector<const clang::FunctionDecl*> functions_;
  std::vector<std::pair<const clang::VarDecl*, Span>> variables_;  // each with its whole declaration
  std::map<const clang::Decl*, std::vector<Use>> uses_;            // of variables, and calls of functions
  Span statement_;
  uint32_t depth_ = 0;
};

class OutlineAction : public clang::ASTFrontendAction, public clang::DiagnosticConsumer {
 public:
  OutlineAction(const OutlineRequest& request, Outline& outline) : request_(request), outline_(outline) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override {
    const llvm::StringRef flag =
        diagnostic.getDiags()->getDiagnosticIDs()->getWarningOptionForDiag(diagnostic.getID());
    if (level != clang::DiagnosticsEngine::Note && (flag.contains("uninitialized") || flag == "return-type"))
      ++outline_.blemishes;
  }

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    compiler.getDiagnostics().setSeverityForGroup(clang::diag::Flavor::WarningOrError, "uninitialized",
                                                  clang::diag::Severity::Warning);
    return std::make_unique<clang::ASTConsumer>();
  }

  void ExecuteAction() override {
    clang::ASTFrontendAction::ExecuteAction();
    Outliner(getCompilerInstance().getASTContext(), request_, outline_).run();
  }

 private:
  const OutlineRequest& request_;
  Outline& outline_;
};

}  // namespace

Outline outline(const OutlineRequest& request) {
  const CompileRequest& source = request.source;
  const BuildOptions options = parseBuildOptions(source.options);
  Outline found;
  OutlineAction action(request, found);
  runAction(action, action, source.path, source.source,
            {options.languageVersion.value_or(120), source.profile, source.deviceMacros, options},
            *llvm::makeIntrusiveRefCnt<WatchedFiles>(source));
  return found;
}

}  // namespace clv::frontend
