// OpenCL C source to a Program.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reference/frontend/traits.h"
#include "reference/program/include_rule.h"
#include "reference/program/profile.h"
#include "reference/program/program.h"

namespace clv::frontend {

// A macro's integer value as text, "" if it is defined as something else, or nothing if it is not defined.
using MacroValues = std::map<std::string, std::optional<std::string>>;

struct CompileRequest {
  std::string path;  // for locations, and for `#include "..."`; the file need not exist
  std::string source;
  std::vector<std::string> options;  // as for clBuildProgram, a word each
  Profile profile;
  MacroValues deviceMacros;  // what the driver's compiler predefines; these override Clang's own
  IncludeRule includeRule;
  bool isOptimised =
      false;  // by LLVM, as a driver might. Such a program is no reference, only a second opinion.
  // If not empty: LLVM's code for the same source, from elsewhere, to stand in for Clang's. Likewise.
  std::string bitcode;

  friend bool operator==(const CompileRequest&, const CompileRequest&) = default;
};

// What a driver needs to build the same program, and how to read its answer.
struct SourceFacts {
  enum class Status : uint8_t {
    Valid,
    NeedsFeature,  // valid with every feature on, but not on this profile
    Invalid,
    Unsupported,  // in a language or with an extension that the device has, and we lack
    Forbidden,    // it includes a file that the request rules out, so no driver may see it either
  };
  Status status = Status::Invalid;
  std::string reason;                      // one line, unless Valid
  std::string heading;                     // what reasons of its kind share; may be empty
  std::string diagnostics;                 // Clang's, in full
  std::vector<std::string> driverOptions;  // the request's, with exactly one -cl-std
  // Why a driver may refuse this valid source, such as a Clang builtin; empty if it is portable.
  std::string notPortable;
  // The first of those to which a driver may also give another meaning than we do.
  std::string unmodelled;
  // Macros that the source reads without defining them and whose value is the driver's to choose.
  // When deviceMacros lacks one, probe for it and compile again.
  std::set<std::string> macrosToProbe;
  std::vector<std::string> kernelNames;  // in source order; those that could be read, if not Valid
  bool usesSubGroups = false;
  bool usesPrintf = false;
  TraitsByKernel traits;  // as far as Clang could parse it
};

// The paths at which Clang looked for a file or a folder, and whether it found one.
using Lookups = std::map<std::string, bool>;

struct Compilation {
  SourceFacts facts;
  Lookups lookups;      // empty if no file can matter
  ir::Program program;  // if Valid; what it cannot express is an Op::Unsupported
};

// Clang may crash or hang on hostile input: call this in a process that can be lost.
Compilation compile(const CompileRequest& request);

std::string clangVersion();

}  // namespace clv::frontend
