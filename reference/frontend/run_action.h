// Clang, set up for a dialect, for any of its actions.
#pragma once

#include <string>

#include "reference/frontend/attempt.h"

namespace clang {
class DiagnosticConsumer;
class FrontendAction;
}  // namespace clang

namespace llvm::vfs {
class FileSystem;
}

namespace clv::frontend {

// Returns why the action did not succeed, or nothing.
std::string runAction(clang::FrontendAction& action, clang::DiagnosticConsumer& diagnostics,
                      const std::string& path, const std::string& source, const Dialect& dialect,
                      llvm::vfs::FileSystem& files);

}  // namespace clv::frontend
