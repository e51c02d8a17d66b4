// One run of Clang over a source, in one language version, and what its stages tell each other.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "reference/frontend/build_options.h"
#include "reference/frontend/compile.h"
#include "reference/frontend/prototype.h"

namespace clv::frontend {

constexpr const char* kRequiredSubGroupSize = "cl_intel_required_subgroup_size";

struct Dialect {
  int version;
  const Profile& profile;
  const MacroValues& deviceMacros;
  const BuildOptions& options;
  bool declaresIntelSubGroups = false;

  bool hasImages() const { return !profile.imageFormats.empty() || profile.has("__opencl_c_images"); }
};

// A place as both the syntax tree and the line tables give it: macros count where they are expanded.
struct SourcePoint {
  std::string fileName;  // without folders, which the line tables rewrite
  uint32_t line = 0, column = 0;

  static SourcePoint at(std::string_view path, uint32_t line, uint32_t column) {
    return {std::string(path.substr(path.rfind('/') + 1)), line, column};
  }
  friend auto operator<=>(const SourcePoint&, const SourcePoint&) = default;
};

// The first reason given is kept.
class Reason {
 public:
  void give(const std::string& reason, uint32_t line = 0, const std::string& heading = "") {
    if (!text_.empty()) return;
    text_ = line == 0 ? reason : "line " + std::to_string(line) + ": " + reason;
    heading_ = heading;
  }
  const std::string& text() const { return text_; }
  const std::string& heading() const { return heading_; }
  explicit operator bool() const { return !text_.empty(); }

 private:
  std::string text_, heading_;
};

// What Clang's code would hide.
struct Pitfall {
  ir::Op op;  // Undefined or Unspecified
  std::string message;
};

// One that is `restrict`, or has const parts that a cast could reach.
struct QualifiedVariable {
  uint32_t constBytes = 0;  // in Program::constBytes
  bool isRestrict = false, isParameter = false;
};

struct Attempt {
  // For a construct that a driver need not take, and to which it may give another meaning than Clang does.
  void cannotModel(const std::string& reason, uint32_t line = 0) {
    notPortable.give(reason, line);
    unmodelled.give(reason, line);
  }

  Reason failure;             // why this is no whole program in this dialect
  std::string nameOfFailure;  // the identifier at Clang's first error, if there is one
  Reason notPortable, unmodelled;
  std::string diagnostics;
  unsigned errorCount = 0;

  // From the preprocessor.
  std::set<std::string> macrosToProbe;
  std::set<std::string> enabledExtensions;
  Lookups lookups;
  std::string forbiddenFile;
  bool includesFiles = false;
  bool hasForeignPragma = false;  // one that may govern contraction in Clang alone

  // From the syntax tree.
  std::vector<std::string> kernelNames;
  TraitsByKernel traits;
  std::map<std::string, ir::Kernel> kernels;    // by symbol
  std::map<std::string, Prototype> prototypes;  // of the functions without a body, by symbol
  std::map<SourcePoint, Pitfall> pitfalls;
  std::map<SourcePoint, bool> mayContract;  // of each float operator
  std::vector<QualifiedVariable> qualifiedVariables;
  // In Program::expressions. The variables that they change stay in memory, where the machine sees each
  // access.
  std::set<uint32_t> watchedStores;

  ir::Program program;
};

// The dialect stands in for the request's profile, macros and options.
Attempt runClang(const CompileRequest& request, const Dialect& dialect);

}  // namespace clv::frontend
