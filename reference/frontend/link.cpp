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

// A signed and an unsigned char have one type here, and differ in how they are widened.
bool widenAlike(const llvm::Function& a, const llvm::Function& b) {
  const auto isSigned = [](const llvm::Argument& argument) { return argument.hasSExtAttr(); };
  return a.hasRetAttribute(llvm::Attribute::SExt) == b.hasRetAttribute(llvm::Attribute::SExt) &&
         std::ranges::equal(a.args(), b.args(), {}, isSigned, isSigned);
}

bool areDeclaredAlike(const llvm::GlobalValue& a, const llvm::GlobalValue& b) {
  const auto *first = llvm::dyn_cast<llvm::Function>(&a), *second = llvm::dyn_cast<llvm::Function>(&b);
  // A variable may be declared with an incomplete struct.
  if (first == nullptr && second == nullptr && !(a.getValueType()->isSized() && b.getValueType()->isSized()))
    return true;
  return areAlike(a.getValueType(), b.getValueType()) && (first == nullptr || widenAlike(*first, *second));
}

void compareDeclarations(const llvm::Module& whole, const llvm::Module& next, Attempt& attempt) {
  for (const llvm::GlobalValue& value : next.global_values()) {
    const llvm::GlobalValue* known = whole.getNamedValue(value.getName());
    if (known == nullptr || known->hasLocalLinkage() || value.hasLocalLinkage() ||
        value.hasAppendingLinkage())
      continue;
    const std::string name = value.getName().str();
    // C99 6.2.7 leaves a program with unlike ones undefined, and a linker need not notice.
    if (!areDeclaredAlike(*known, value))
      attempt.failure.give("its sources give " + name + " different types", 0, "its sources do not link");
    // By C99 6.7.4, a call may use either.
    if (!known->isDeclaration() && !value.isDeclaration() &&
        known->hasAvailableExternallyLinkage() != value.hasAvailableExternallyLinkage())
      attempt.unmodelled.give(name + " has both an inline and an external definition");
  }
}

}  // namespace

void linkInto(llvm::Module& whole, std::unique_ptr<llvm::Module> next, Attempt& attempt) {
  compareDeclarations(whole, *next, attempt);
  llvm::LLVMContext& context = whole.getContext();
  context.setDiagnosticHandler(std::make_unique<LinkErrors>(attempt.failure));
  llvm::Linker::linkModules(whole, std::move(next));
  context.setDiagnosticHandler(std::make_unique<llvm::DiagnosticHandler>());
}

}  // namespace clv::frontend
