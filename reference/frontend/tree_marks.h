// Clang's code does not say which declaration or expression it stands for, and all of a macro's expansion has
// one location. So the syntax tree is marked before Clang generates code, in ways that the code carries.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallPtrSet.h>

#include <functional>
#include <vector>

#include "reference/frontend/attempt.h"

namespace llvm {
class Module;
}

namespace clv::frontend {

// What puts the tree back as it was parsed, if it is run from the last to the first.
using TreeRepairs = std::vector<std::function<void()>>;

// Annotates the variables of a file-scope declaration that belong in Attempt::qualifiedVariables.
void annotateQualifiedVariables(clang::Decl& declaration, Attempt& attempt, TreeRepairs& repairs);

using DeclarationSet = llvm::SmallPtrSet<const clang::Decl*, 8>;
// Adds the variables to which it applies `&`.
void findAddressed(const clang::Stmt& statement, DeclarationSet& addressed);

// A tag is a line of a made-up file. It stands in for an expression's location while Clang generates code.
class ExpressionTags {
 public:
  void attach(clang::FunctionDecl& function, TreeRepairs& repairs);
  // Gives the expression's code this node of Program::expressions. Where expressions share a tag, as `a[i]`
  // and `a` do, the first keeps it.
  void assign(const clang::Expr& expression, uint32_t node);
  // Gives the code its true locations back, with each node as the discriminator.
  void resolve(llvm::Module& module, const clang::SourceManager& sources) const;

 private:
  struct Tag {
    clang::SourceLocation location;  // the true one
    uint32_t node = 0;
  };

  void attachWithin(clang::Stmt*& statement, clang::ASTContext& context, TreeRepairs& repairs);
  template <class Node>
  void replace(Node& node, clang::SourceLocation own, void (Node::*set)(clang::SourceLocation),
               TreeRepairs& repairs);

  std::vector<Tag> tags_;
  llvm::DenseMap<const clang::Stmt*, size_t> tagOf_;
  // Of the function in hand.
  size_t firstTag_ = 0;
  clang::SourceLocation firstLine_;
};

}  // namespace clv::frontend
