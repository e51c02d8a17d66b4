// Links the code of a program's sources, as clLinkProgram would.
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

#include <algorithm>

#include "reference/frontend/stages.h"

namespace clv::frontend {
namespace {

// LLVM's own handler ends the process at an error.
class LinkErrors : public llvm::DiagnosticHandler {
 public:
  explicit LinkErrors(Reason& failure) : failure_(failure) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo& diagnostic) override {
    if (diagnostic.getSeverity() != llvm::DS_Error) return true;
    std::string text;
    llvm::raw_string_ostream stream(text);
    llvm::DiagnosticPrinterRawOStream printer(stream);
    diagnostic.print(printer);
    failure_.give("its sources do not link: " + stream.str(), 0, "its sources do not link");
    return true;
  }

 private:
  Reason& failure_;
};

// The same struct has another name in each source.
bool areAlike(const llvm::Type* a, const llvm::Type* b) {
  if (a == b) return true;
  return a->getTypeID() == b->getTypeID() && (a->isAggregateType() || a->isFunctionTy()) &&
         std::ranges::equal(a->subtypes(), b->subtypes(), areAlike);
}

// C99 6.2.7 leaves a program with unlike ones undefined, and a linker need not notice.
void requireLikeDeclarations(const llvm::Module& whole, const llvm::Module& next, Reason& failure) {
  for (const llvm::Function& function : next) {
    const llvm::Function* known = whole.getFunction(function.getName());
    if (known != nullptr && !known->hasLocalLinkage() && !function.hasLocalLinkage() &&
        !areAlike(known->getFunctionType(), function.getFunctionType()))
      failure.give("its sources give the function " + function.getName().str() + " different types", 0,
                   "its sources do not link");
  }
}

}  // namespace

void linkInto(llvm::Module& whole, std::unique_ptr<llvm::Module> next, Attempt& attempt) {
  requireLikeDeclarations(whole, *next, attempt.failure);
  llvm::LLVMContext& context = whole.getContext();
  context.setDiagnosticHandler(std::make_unique<LinkErrors>(attempt.failure));
  llvm::Linker::linkModules(whole, std::move(next));
  context.setDiagnosticHandler(std::make_unique<llvm::DiagnosticHandler>());
}

}  // namespace clv::frontend
