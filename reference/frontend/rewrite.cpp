// A whole source written anew, by Clang's preprocessor and its formatter.
#include <clang/Format/Format.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>

#include "reference/frontend/environment.h"
#include "reference/frontend/outline.h"
#include "reference/frontend/run_action.h"
#include "reference/frontend/watched_files.h"

namespace clv::frontend {
namespace {

// Writes the tokens and the directives that come from the source and its includes.
class Printer : public clang::PPCallbacks {
 public:
  Printer(const clang::Preprocessor& preprocessor, bool keepsMacros, std::string& text)
      : preprocessor_(preprocessor), keepsMacros_(keepsMacros), text_(text) {}

  void print(const clang::Token& token) {
    if (!token.isAnnotation() && isInSource(token.getLocation()))
      text_ += preprocessor_.getSpelling(token) + " ";
  }

  void MacroDefined(const clang::Token& name, const clang::MacroDirective* /*macro*/) override {
    if (keepsMacros_) printDirective("#define ", name.getLocation());
  }
  void MacroUndefined(const clang::Token& name, const clang::MacroDefinition& /*macro*/,
                      const clang::MacroDirective* /*directive*/) override {
    if (keepsMacros_) printDirective("#undef ", name.getLocation());
  }
  void PragmaDirective(clang::SourceLocation location, clang::PragmaIntroducerKind /*kind*/) override {
    printDirective("", location);
  }

 private:
  bool isInSource(clang::SourceLocation location) const {
    const clang::SourceManager& sources = preprocessor_.getSourceManager();
    const llvm::StringRef file = sources.getFilename(sources.getExpansionLoc(location));
    return !file.empty() && file != kPreludePath;
  }

  // From `start` to the end of the directive, without its comments.
  void printDirective(std::string line, clang::SourceLocation start) {
    if (!isInSource(start)) return;
    const clang::SourceManager& sources = preprocessor_.getSourceManager();
    const auto [file, offset] = sources.getDecomposedLoc(start);
    const llvm::StringRef buffer = sources.getBufferData(file);
    clang::Lexer lexer(sources.getLocForStartOfFile(file), preprocessor_.getLangOpts(), buffer.begin(),
                       buffer.begin() + offset, buffer.end());
    clang::Token token;
    lexer.LexFromRawLexer(token);
    do {
      line += (token.hasLeadingSpace() ? " " : "") + preprocessor_.getSpelling(token);
      lexer.LexFromRawLexer(token);
    } while (token.isNot(clang::tok::eof) && !token.isAtStartOfLine());
    if (line != "#pragma once") text_ += "\n" + line + "\n";
  }

  const clang::Preprocessor& preprocessor_;
  bool keepsMacros_;
  std::string& text_;
};

// Conditions need the macros of OpenCL C, but their values are the driver's own and must not reach the text.
// So one pass resolves the conditions and expands nothing, and another expands with nothing predefined.
class PreprocessAction : public clang::PreprocessorFrontendAction {
 public:
  PreprocessAction(bool expands, std::string& text) : expands_(expands), text_(text) {}

 protected:
  void ExecuteAction() override {
    clang::Preprocessor& preprocessor = getCompilerInstance().getPreprocessor();
    if (expands_) {
      preprocessor.setPredefines("#undef _Pragma\n");
    } else {
      preprocessor.SetMacroExpansionOnlyInDirectives();
    }
    auto owned = std::make_unique<Printer>(preprocessor, !expands_, text_);
    Printer& printer = *owned;
    preprocessor.addPPCallbacks(std::move(owned));
    preprocessor.EnterMainSourceFile();
    clang::Token token;
    for (preprocessor.Lex(token); token.isNot(clang::tok::eof); preprocessor.Lex(token)) printer.print(token);
  }

 private:
  bool expands_;
  std::string& text_;
};

std::string preprocess(const CompileRequest& request, const std::string& source, bool expands) {
  const BuildOptions options = parseBuildOptions(request.options);
  std::string text;
  PreprocessAction action(expands, text);
  clang::IgnoringDiagConsumer diagnostics;
  runAction(action, diagnostics, request.path, source,
            {options.languageVersion.value_or(120), request.profile, request.deviceMacros, options},
            *llvm::makeIntrusiveRefCnt<WatchedFiles>(request));
  return text;
}

std::string laidOut(const std::string& source) {
  clang::format::FormatStyle style = clang::format::getLLVMStyle();
  style.ColumnLimit = 100;
  style.MaxEmptyLinesToKeep = 0;
  style.AllowShortFunctionsOnASingleLine = clang::format::FormatStyle::SFS_None;
  style.BreakStringLiterals = false;
  style.ReflowComments = {};  // never
  llvm::Expected<std::string> text = clang::tooling::applyAllReplacements(
      source, clang::format::reformat(style, source, {clang::tooling::Range(0, source.size())}));
  if (!text) {
    llvm::consumeError(text.takeError());
    return source;
  }
  return llvm::StringRef(*text).trim().str() + "\n";
}

}  // namespace

std::string rewrite(const RewriteRequest& request) {
  std::string text = request.source.source;
  if (request.rewrite != Rewrite::Layout) text = preprocess(request.source, text, false);
  if (request.rewrite == Rewrite::Expand) text = preprocess(request.source, text, true);
  return laidOut(text);
}

}  // namespace clv::frontend
