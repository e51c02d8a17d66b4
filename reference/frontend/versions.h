// All that differs between the versions of Clang, from 16 on. No other file tests the version.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace clang {
class ASTContext;
class CompilerInstance;
class Diagnostic;
class DiagnosticConsumer;
class Expr;
class FunctionDecl;
}  // namespace clang

namespace llvm {
class Module;
class raw_ostream;
namespace vfs {
class FileSystem;
}
}  // namespace llvm

namespace clv::frontend {

// Gives the compiler its arguments, its diagnostics and its files. False if it refuses the arguments.
bool setUpCompiler(clang::CompilerInstance& compiler, std::vector<std::string> arguments,
                   clang::DiagnosticConsumer& diagnostics, llvm::vfs::FileSystem& files);

bool isKernel(const clang::FunctionDecl& function);

// A dimension of reqd_work_group_size or of its hint, in either form.
inline uint64_t dimensionOf(unsigned value, const clang::ASTContext& /*context*/) { return value; }
uint64_t dimensionOf(const clang::Expr* value, const clang::ASTContext& context);

// Whether it is about something that Clang accepts beyond the language.
bool isAboutExtension(const clang::Diagnostic& diagnostic);

// Writes each diagnostic to `text`, as Clang would print it.
std::unique_ptr<clang::DiagnosticConsumer> printerTo(llvm::raw_ostream& text);

// Whether it initialises a union by a short member, and this Clang would make up zeros for the other bytes.
bool padsUnionWithZeros(const clang::Expr& expression, const clang::ASTContext& context);

// Takes out the code that only later versions of Clang add.
void removeAdditions(llvm::Module& module);

}  // namespace clv::frontend
