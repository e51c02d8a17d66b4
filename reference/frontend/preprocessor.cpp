// What only the preprocessor sees: the macros that a source reads, its pragmas, and its spelling.
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>

#include <algorithm>
#include <initializer_list>

#include "reference/frontend/device_constants.h"
#include "reference/frontend/lowered_builtins.h"
#include "reference/frontend/stages.h"

namespace clv::frontend {
namespace {

namespace tok = clang::tok;

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

// A word that Clang gives a meaning to and OpenCL C does not.
bool isForeignWord(const clang::Token& token, const clang::IdentifierInfo& identifier) {
  const std::string_view word = identifier.getName();
  if (token.is(tok::identifier)) return word.starts_with("__") && identifier.getBuiltinID() != 0;
  if (!word.starts_with('_')) return isOneOf(word, {"asm", "typeof", "auto", "register"});
  return !isOneOf(word,
                  {"__kernel", "__global", "__local", "__constant", "__private", "__generic", "__read_only",
                   "__write_only", "__read_write", "__attribute__", "_Bool", "__func__"});
}

// Of the foreign words: any compiler that takes these means by them what we do, or we stop at them.
bool isHarmlessWord(const clang::Token& token) {
  return token.isOneOf(tok::identifier, tok::kw_asm, tok::kw_auto, tok::kw_register, tok::kw_typeof,
                       tok::kw_inline, tok::kw_restrict, tok::kw_const, tok::kw_volatile, tok::kw_signed,
                       tok::kw___attribute, tok::kw___extension__, tok::kw___alignof, tok::kw__Alignof,
                       tok::kw__Static_assert, tok::kw___builtin_offsetof, tok::kw___builtin_astype,
                       tok::kw___builtin_convertvector);
}

// Likewise. The machine checks the promises of `const` and `pure`.
bool isHarmlessAttribute(std::string_view name) {
  return isOneOf(name, {"always_inline",
                        "cold",
                        "const",
                        "convergent",
                        "deprecated",
                        "fallthrough",
                        "flatten",
                        "hot",
                        "max_constant_size",
                        "intel_reqd_sub_group_size",
                        "may_alias",
                        "noinline",
                        "nosvm",
                        "nothrow",
                        "opencl_unroll_hint",
                        "optnone",
                        "overloadable",
                        "pure",
                        "unused",
                        "used",
                        "visibility",
                        "warn_unused_result"});
}

class TokenWatcher {
 public:
  TokenWatcher(const clang::SourceManager& sources, const Dialect& dialect, Attempt& attempt)
      : sources_(sources), dialect_(dialect), attempt_(attempt) {}

  void operator()(const clang::Token& token) {
    if (token.isAnnotation() || attempt_.unmodelled) return;
    const bool namesAttribute =
        attributeDepth_ == 2 && (previous_ == tok::l_paren || previous_ == tok::comma);
    if (const clang::IdentifierInfo* identifier = token.getIdentifierInfo()) {
      const std::string_view word = identifier->getName();
      if (namesAttribute) checkAttribute(token, word);
      if (isForeignWord(token, *identifier)) refuse(token, std::string(word), isHarmlessWord(token));
      if (previous_ == tok::kw_long && token.isOneOf(tok::kw_long, tok::kw_double))
        refuse(token, "long " + std::string(word), false);
    }
    if (token.is(tok::l_paren) && (attributeDepth_ > 0 || previous_ == tok::kw___attribute))
      ++attributeDepth_;
    if (token.is(tok::r_paren) && attributeDepth_ > 0) --attributeDepth_;
    previous_ = token.getKind();
  }

 private:
  bool isStandardAttribute(std::string_view name) const {
    if (name == "opencl_unroll_hint") return dialect_.version >= 200;
    if (name == "intel_reqd_sub_group_size") return !dialect_.profile.requirableSubGroupSizes.empty();
    return isOneOf(name,
                   {"aligned", "packed", "reqd_work_group_size", "work_group_size_hint", "vec_type_hint"});
  }

  void checkAttribute(const clang::Token& token, std::string_view written) {
    const bool isWrapped = written.size() > 4 && written.starts_with("__") && written.ends_with("__");
    const std::string_view name = isWrapped ? written.substr(2, written.size() - 4) : written;
    if (!isStandardAttribute(name))
      refuse(token, "the attribute " + std::string(written), isHarmlessAttribute(name));
  }

  void refuse(const clang::Token& token, const std::string& what, bool isHarmless) {
    if (!isSpelledByUser(sources_, token.getLocation())) return;
    const uint32_t line = pointOf(sources_, token.getLocation()).line;
    attempt_.notPortable.give(what + " is not OpenCL C", line);
    if (!isHarmless) attempt_.unmodelled.give(what + " is not OpenCL C", line);
  }

  const clang::SourceManager& sources_;
  const Dialect& dialect_;
  Attempt& attempt_;
  tok::TokenKind previous_ = tok::unknown;
  unsigned attributeDepth_ = 0;  // of parentheses, from those that follow __attribute__
};

class DirectiveWatcher : public clang::PPCallbacks {
 public:
  DirectiveWatcher(const clang::SourceManager& sources, const Dialect& dialect, Attempt& attempt)
      : sources_(sources), dialect_(dialect), attempt_(attempt) {}

  void Ifdef(clang::SourceLocation, const clang::Token& name, const clang::MacroDefinition& macro) override {
    noteRead(name, macro);
  }
  void Ifndef(clang::SourceLocation, const clang::Token& name, const clang::MacroDefinition& macro) override {
    noteRead(name, macro);
  }
  void Defined(const clang::Token& name, const clang::MacroDefinition& macro, clang::SourceRange) override {
    noteRead(name, macro);
  }

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& macro, clang::SourceRange,
                    const clang::MacroArgs*) override {
    const std::string_view word = name.getIdentifierInfo()->getName();
    noteConstant(name);
    if (isOneOf(word,
                {"__FILE__", "__FILE_NAME__", "__BASE_FILE__", "__DATE__", "__TIME__", "__TIMESTAMP__"})) {
      attempt_.pitfalls.emplace(
          pointOf(sources_, name.getLocation()),
          Pitfall{ir::Op::Unspecified, "the value of " + std::string(word) + " is implementation-defined"});
    } else if (word.starts_with("__") || word.starts_with("cl_") || word.starts_with("FP_") ||
               dialect_.deviceMacros.contains(std::string(word))) {
      // The specification fixes the values of the header's other macros, apart from the CLK_ constants.
      noteRead(name, macro);
    }
  }

  void MacroDefined(const clang::Token& name, const clang::MacroDirective*) override {
    const std::string word = name.getIdentifierInfo()->getName().str();
    // Drivers may define any builtin as a macro.
    if (isSpelledByUser(sources_, name.getLocation()) && isBuiltinName(word))
      refuse(name.getLocation(), "the macro " + word + " has the name of a builtin");
  }

  void FileChanged(clang::SourceLocation location, FileChangeReason reason, clang::SrcMgr::CharacteristicKind,
                   clang::FileID) override {
    const clang::SourceLocation directive = sources_.getIncludeLoc(sources_.getFileID(location));
    if (reason != EnterFile || !isSpelledByUser(sources_, directive)) return;
    attempt_.includesFiles = true;
    refuse(directive, "a driver need not find included files");
  }

  void PragmaDirective(clang::SourceLocation location, clang::PragmaIntroducerKind) override {
    if (!isSpelledByUser(sources_, location)) return;
    const llvm::StringRef line = llvm::StringRef(sources_.getCharacterData(location)).split('\n').first;
    const bool isStandard =
        line.contains("OPENCL") && (line.contains("EXTENSION") || line.contains("FP_CONTRACT"));
    if (isStandard || line.contains("unroll") || line.contains("once")) return;
    attempt_.hasForeignPragma = true;
    const std::string reason = "the effect of this pragma is implementation-defined";
    refuse(location, reason);
    if (!line.contains("diagnostic") && !line.contains("message"))
      attempt_.cannotModel(reason, pointOf(sources_, location).line);
  }

  void PragmaOpenCLExtension(clang::SourceLocation location, const clang::IdentifierInfo* name,
                             clang::SourceLocation, unsigned state) override {
    constexpr unsigned kDisable = 0;
    if (state == kDisable || !isSpelledByUser(sources_, location)) return;
    const std::string extension = name->getName().str();
    attempt_.enabledExtensions.insert(extension);
    if (!dialect_.profile.has(extension)) refuse(location, "the device lacks the extension " + extension);
  }

 private:
  void noteConstant(const clang::Token& name) {
    const std::optional<Family> family = familyOf(name.getIdentifierInfo()->getName());
    if (family && isSpelledByUser(sources_, sources_.getExpansionLoc(name.getLocation())))
      askForValues(*family, dialect_, attempt_);
  }

  void noteRead(const clang::Token& name, const clang::MacroDefinition& macro) {
    if (!isSpelledByUser(sources_, name.getLocation())) return;
    noteConstant(name);
    const std::string word = name.getIdentifierInfo()->getName().str();
    const clang::MacroInfo* definition = macro.getMacroInfo();
    if (definition && isSpelledByUser(sources_, definition->getDefinitionLoc())) return;
    if (isOneOf(word, {"__FAST_RELAXED_MATH__", "__LINE__", "__FILE__"})) return;
    if (word == "__OPENCL_C_VERSION__" && !dialect_.options.leavesVersionToDriver) return;
    if (definition && definition->isBuiltinMacro()) {
      refuse(name.getLocation(), word + " is not OpenCL C");
    } else {
      attempt_.macrosToProbe.insert(word);
    }
  }

  void refuse(clang::SourceLocation location, const std::string& reason) {
    attempt_.notPortable.give(reason, pointOf(sources_, location).line);
  }

  const clang::SourceManager& sources_;
  const Dialect& dialect_;
  Attempt& attempt_;
};

}  // namespace

void watchPreprocessor(clang::Preprocessor& preprocessor, const Dialect& dialect, Attempt& attempt) {
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  preprocessor.addPPCallbacks(std::make_unique<DirectiveWatcher>(sources, dialect, attempt));
  preprocessor.setTokenWatcher(TokenWatcher(sources, dialect, attempt));
}

}  // namespace clv::frontend
