// The stages of an Attempt, in the order in which they run.
#pragma once

#include <memory>
#include <string>

#include "reference/frontend/attempt.h"

namespace clang {
class ASTContext;
class DiagnosticConsumer;
class FunctionDecl;
class Preprocessor;
class SourceLocation;
class SourceManager;
}  // namespace clang

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace clv::frontend {

class ExpressionTags;

SourcePoint pointOf(const clang::SourceManager& sources, clang::SourceLocation location);
// False for the prelude, the command line and Clang's own macros.
bool isSpelledByUser(const clang::SourceManager& sources, clang::SourceLocation location);

std::unique_ptr<clang::DiagnosticConsumer> watchDiagnostics(Attempt& attempt);
void watchPreprocessor(clang::Preprocessor& preprocessor, const Dialect& dialect, Attempt& attempt);

// Notes what is not portable, what needs a feature though Clang takes it, and where contraction is off.
void checkSyntaxTree(clang::ASTContext& context, const Dialect& dialect, Attempt& attempt);
// Notes each expression whose outcome may depend on the order in which its operands are evaluated.
void checkEvaluationOrder(clang::ASTContext& context, ExpressionTags& tags, Attempt& attempt);

TraitsByKernel findTraits(const clang::ASTContext& context);

ir::Kernel describeKernel(const clang::FunctionDecl& kernel);
Prototype describePrototype(const clang::FunctionDecl& function);

// Asks for the device's values of the CLK_ constants that the builtins take or give, and converts them.
void translateDeviceConstants(llvm::Module& module, const Dialect& dialect, Attempt& attempt);

void linkInto(llvm::Module& whole, std::unique_ptr<llvm::Module> next, Attempt& attempt);

// Those of tree_marks.h. They would hold an optimiser back, and mean nothing to a driver.
enum class Marks : uint8_t { None, ForMachine };

// All of the above, for each source of the request. Null after a failure.
std::unique_ptr<llvm::Module> generateCode(const CompileRequest& request, const Dialect& dialect, Marks marks,
                                           llvm::LLVMContext& context, Attempt& attempt);
// Likewise null after a failure.
std::unique_ptr<llvm::Module> readBitcode(const std::string& bytes, llvm::LLVMContext& context,
                                          Attempt& attempt);

// Runs LLVM's target-independent optimiser.
void optimise(llvm::Module& module);
// Makes code that may have been optimised fit to be lowered.
void removeDeductions(llvm::Module& module, Attempt& attempt);

// Checks that the program is whole, and lowers what its kernels can reach.
void lowerModule(llvm::Module& module, const Dialect& dialect, Attempt& attempt);

}  // namespace clv::frontend
