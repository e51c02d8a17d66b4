#include <clang/Basic/SourceManager.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>

#include "reference/frontend/tree_marks.h"

namespace clv::frontend {
namespace {

// The number of its first tag follows.
constexpr llvm::StringLiteral kTagFile = "<tags>";

size_t countNodes(const clang::Stmt& statement) {
  size_t count = 1;
  for (const clang::Stmt* child : statement.children()) count += child ? countNodes(*child) : 0;
  return count;
}

clang::CallExpr* copyOfCall(clang::CallExpr& call, const clang::ASTContext& context) {
  return clang::CallExpr::Create(context, call.getCallee(), {call.getArgs(), call.getNumArgs()},
                                 call.getType(), call.getValueKind(), call.getRParenLoc(),
                                 call.getFPFeatures());
}

}  // namespace

void ExpressionTags::attach(clang::FunctionDecl& function, TreeRepairs& repairs) {
  clang::ASTContext& context = function.getASTContext();
  clang::SourceManager& sources = context.getSourceManager();
  clang::Stmt* body = function.getBody();
  firstTag_ = tags_.size();
  firstLine_ = sources.getLocForStartOfFile(sources.createFileID(llvm::MemoryBuffer::getMemBufferCopy(
      std::string(countNodes(*body), '\n'), kTagFile + std::to_string(firstTag_))));
  attachWithin(body, context, repairs);
}

template <class Node>
void ExpressionTags::replace(Node& node, clang::SourceLocation own, void (Node::*set)(clang::SourceLocation),
                             TreeRepairs& repairs) {
  (node.*set)(firstLine_.getLocWithOffset(static_cast<int>(tags_.size() - firstTag_)));
  tags_.push_back({own});
  repairs.emplace_back([&node, own, set] { (node.*set)(own); });
}

// The expressions that access memory take their locations from these five kinds.
void ExpressionTags::attachWithin(clang::Stmt*& statement, clang::ASTContext& context, TreeRepairs& repairs) {
  clang::Stmt* const parsed = statement;
  // Clang may put one expression in several places, as it does a sampler's initialiser.
  if (tagOf_.count(parsed) != 0) return;
  for (clang::Stmt*& child : parsed->children()) {
    if (child) attachWithin(child, context, repairs);
  }
  if (auto* name = llvm::dyn_cast<clang::DeclRefExpr>(parsed)) {
    replace(*name, name->getLocation(), &clang::DeclRefExpr::setLocation, repairs);
  } else if (auto* member = llvm::dyn_cast<clang::MemberExpr>(parsed)) {
    replace(*member, member->getMemberLoc(), &clang::MemberExpr::setMemberLoc, repairs);
  } else if (auto* parentheses = llvm::dyn_cast<clang::ParenExpr>(parsed)) {
    replace(*parentheses, parentheses->getLParen(), &clang::ParenExpr::setLParen, repairs);
  } else if (auto* unary = llvm::dyn_cast<clang::UnaryOperator>(parsed)) {
    replace(*unary, unary->getOperatorLoc(), &clang::UnaryOperator::setOperatorLoc, repairs);
  } else if (auto* binary = llvm::dyn_cast<clang::BinaryOperator>(parsed)) {
    replace(*binary, binary->getOperatorLoc(), &clang::BinaryOperator::setOperatorLoc, repairs);
  } else if (auto* call = llvm::dyn_cast<clang::CallExpr>(parsed)) {
    // In some versions a call keeps the location that its callee had when it was made.
    statement = copyOfCall(*call, context);
    repairs.emplace_back([&statement, parsed] { statement = parsed; });
  }
  const auto* expression = llvm::dyn_cast<clang::Expr>(statement);
  if (!expression) return;
  const size_t line = expression->getExprLoc().getRawEncoding() - firstLine_.getRawEncoding();
  if (line < tags_.size() - firstTag_) tagOf_[parsed] = firstTag_ + line;
}

void ExpressionTags::assign(const clang::Expr& expression, uint32_t node) {
  const auto tag = tagOf_.find(&expression);
  if (tag != tagOf_.end() && tags_[tag->second].node == 0) tags_[tag->second].node = node;
}

void ExpressionTags::resolve(llvm::Module& module, const clang::SourceManager& sources) const {
  llvm::LLVMContext& context = module.getContext();
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      const llvm::DILocation* tagged = instruction.getDebugLoc().get();
      llvm::StringRef name = tagged ? tagged->getFilename() : "";
      size_t index = 0;
      if (!name.consume_front(kTagFile) || name.getAsInteger(10, index)) continue;
      index += tagged->getLine() - 1;
      if (tagged->getLine() == 0 || index >= tags_.size()) continue;
      const clang::PresumedLoc place = sources.getPresumedLoc(tags_[index].location);
      if (place.isInvalid()) {
        instruction.setDebugLoc({});
        continue;
      }
      auto* scope = llvm::DILexicalBlockFile::get(context, function.getSubprogram(),
                                                  llvm::DIFile::get(context, place.getFilename(), ""),
                                                  tags_[index].node);
      instruction.setDebugLoc(llvm::DILocation::get(context, place.getLine(), place.getColumn(), scope));
    }
  }
}

}  // namespace clv::frontend
