// What Clang's errors and warnings say about a source.
#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/IdentifierTable.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/raw_ostream.h>

#include <llvm/ADT/StringExtras.h>
#include "reference/frontend/environment.h"
#include "reference/frontend/stages.h"
#include "reference/frontend/versions.h"

namespace clv::frontend {
namespace {

namespace diag = clang::diag;

bool hidesUndefinedBehaviour(unsigned id) {
  return id == diag::warn_integer_constant_overflow ||
         id == diag::warn_impcast_literal_float_to_integer_out_of_range ||
         id == diag::warn_impcast_float_to_integer_out_of_range;
}

// Clang files most constraint violations that it accepts as extensions; these are the rest.
bool allowsRefusal(const clang::Diagnostic& diagnostic) {
  const unsigned id = diagnostic.getID();
  if (isAboutExtension(diagnostic) || id == diag::warn_double_const_requires_fp64) return true;
  const llvm::StringRef flag = diagnostic.getDiags()->getDiagnosticIDs()->getWarningOptionForDiag(id);
  for (const char* refusable : {"integer-overflow",
                                "ignored-attributes",
                                "unknown-attributes",
                                "ignored-pragmas",
                                "format",
                                "format-invalid-specifier",
                                "format-insufficient-args",
                                "format-security",
                                "visibility",
                                "duplicate-decl-specifier",
                                "static-in-inline",
                                "static-local-in-inline",
                                "undefined-inline",
                                "undefined-internal",
                                "incompatible-library-redeclaration",
                                "conditional-type-mismatch",
                                "pointer-integer-compare",
                                "literal-range",
                                "null-character",
                                "expansion-to-defined"}) {
    if (flag == refusable) return true;
  }
  return false;
}

// Empty unless it is called, or named like a type.
std::string identifierAt(const clang::Diagnostic& diagnostic) {
  const clang::SourceManager& sources = diagnostic.getSourceManager();
  const llvm::StringRef rest = sources.getCharacterData(sources.getSpellingLoc(diagnostic.getLocation()));
  const llvm::StringRef name = rest.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
  const llvm::StringRef next = rest.drop_front(name.size()).ltrim().take_front();
  return next == "(" || name.take_back(2) == "_t" ? name.str() : "";
}

class DiagnosticWatcher : public clang::DiagnosticConsumer {
 public:
  explicit DiagnosticWatcher(Attempt& attempt)
      : attempt_(attempt), stream_(attempt.diagnostics), printer_(printerTo(stream_)) {}

  void BeginSourceFile(const clang::LangOptions& language, const clang::Preprocessor* preprocessor) override {
    printer_->BeginSourceFile(language, preprocessor);
  }
  void EndSourceFile() override { printer_->EndSourceFile(); }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override {
    const bool located = diagnostic.hasSourceManager() && diagnostic.getLocation().isValid();
    if (level == clang::DiagnosticsEngine::Note) {
      if (showNotes_) printer_->HandleDiagnostic(level, diagnostic);
      return;
    }
    const bool isError = level >= clang::DiagnosticsEngine::Error;
    showNotes_ = false;
    if (!isError && located && !concernsUser(diagnostic)) return;
    if (diagnostic.getID() == diag::warn_pp_undef_identifier) {
      attempt_.macrosToProbe.insert(diagnostic.getArgIdentifier(0)->getName().str());
      return;
    }
    showNotes_ = true;
    clang::DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
    printer_->HandleDiagnostic(level, diagnostic);

    llvm::SmallString<128> formatted;
    diagnostic.FormatDiagnostic(formatted);
    const std::string text = formatted.str().split('\n').first.str();
    const SourcePoint point =
        located ? pointOf(diagnostic.getSourceManager(), diagnostic.getLocation()) : SourcePoint{};
    if (isError) {
      if (attempt_.errorCount++ == 0 && located) attempt_.nameOfFailure = identifierAt(diagnostic);
      attempt_.failure.give(text, point.line);
      return;
    }
    if (allowsRefusal(diagnostic)) attempt_.notPortable.give(text, point.line);
    // Clang folds it to no value at all, but OpenCL C gives it an unspecified one.
    if (diagnostic.getID() == diag::warn_remainder_division_by_zero) {
      attempt_.pitfalls.insert_or_assign(
          point, Pitfall{ir::Op::Unspecified, "the value of this division is unspecified"});
    } else if (hidesUndefinedBehaviour(diagnostic.getID())) {
      // The mark stands for a macro's whole expansion, of which this part may never be reached.
      const ir::Op op = diagnostic.getLocation().isMacroID() ? ir::Op::Unspecified : ir::Op::Undefined;
      attempt_.pitfalls.insert_or_assign(point, Pitfall{op, text});
    }
  }

 private:
  static bool concernsUser(const clang::Diagnostic& diagnostic) {
    const clang::SourceManager& sources = diagnostic.getSourceManager();
    return isSpelledByUser(sources, sources.getExpansionLoc(diagnostic.getLocation()));
  }

  Attempt& attempt_;
  llvm::raw_string_ostream stream_;
  std::unique_ptr<clang::DiagnosticConsumer> printer_;
  bool showNotes_ = false;
};

}  // namespace

SourcePoint pointOf(const clang::SourceManager& sources, clang::SourceLocation location) {
  const clang::PresumedLoc presumed = sources.getPresumedLoc(location);
  if (presumed.isInvalid()) return {};
  return SourcePoint::at(presumed.getFilename(), presumed.getLine(), presumed.getColumn());
}

bool isSpelledByUser(const clang::SourceManager& sources, clang::SourceLocation location) {
  if (location.isInvalid()) return false;
  const clang::SourceLocation spelling = sources.getSpellingLoc(location);
  if (sources.getFileID(spelling) == sources.getMainFileID()) return true;
  return sources.getFilename(spelling) != kPreludePath && !sources.isWrittenInBuiltinFile(spelling);
}

std::unique_ptr<clang::DiagnosticConsumer> watchDiagnostics(Attempt& attempt) {
  return std::make_unique<DiagnosticWatcher>(attempt);
}

}  // namespace clv::frontend
