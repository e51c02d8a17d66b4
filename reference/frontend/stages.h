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
class Module;
}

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

// Runs LLVM's target-independent optimiser, and leaves code that can be lowered.
void optimise(llvm::Module& module, Attempt& attempt);

// Checks that the program is whole, and lowers what its kernels can reach.
void lowerModule(llvm::Module& module, const Dialect& dialect, Attempt& attempt);

}  // namespace clv::frontend
