// Our tables of builtins against every overload in Clang's opencl-c.h, in both directions.
#include <clang/AST/Decl.h>
#include <clang/Frontend/ASTUnit.h>
#include <clang/Tooling/Tooling.h>
#include <gtest/gtest.h>

#include <set>

#include "reference/frontend/builtin_calls.h"
#include "reference/frontend/stages.h"
#include "tests/reference/frontend/sources.h"

namespace clv::frontend {
namespace {

using Names = std::set<std::string>;

constexpr const char* kAbsentFromClang = "cl_khr_work_group_uniform_arithmetic";

bool isOutOfScope(std::string_view name) {
  // Pipes, then device-side enqueue.
  static const Names kNames{"is_valid_reserve_id", "capture_event_profiling_info",
                            "create_user_event",   "enqueue_marker",
                            "get_default_queue",   "is_valid_event",
                            "ndrange_1D",          "ndrange_2D",
                            "ndrange_3D",          "release_event",
                            "retain_event",        "set_user_event_status"};
  return kNames.contains(std::string(name));
}

// The header with the extensions that the reference models, and no vendor's.
void addDeclared(const std::string& target, const std::string& version, std::vector<Prototype>& prototypes) {
  std::string extensions = "-cl-ext=-all";
  for (const std::string& feature : everyFeatureProfile().features) {
    if (!feature.starts_with("cl_intel_")) extensions += ",+" + feature;
  }
  const std::unique_ptr<clang::ASTUnit> unit = clang::tooling::buildASTFromCodeWithArgs(
      "#include <opencl-c-base.h>\n#undef cl_khr_kernel_clock\n#include "
      "<opencl-c.h>\n",
      {"--target=" + target, "-cl-std=" + version, "-cl-no-stdinc", "-isystem", CLANG_HEADERS, "-Xclang",
       extensions},
      "overloads.cl");
  ASSERT_TRUE(unit && !unit->getDiagnostics().hasErrorOccurred());
  for (const clang::Decl* declaration : unit->getASTContext().getTranslationUnitDecl()->decls()) {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (function && !isOutOfScope(function->getName())) prototypes.push_back(describePrototype(*function));
  }
}

std::string spell(const std::string& name, const builtins::Signature& signature) {
  std::string text = nameOf(signature.result) + " " + name + "(";
  for (ValueType parameter : signature.parameters) text += nameOf(parameter) + " ";
  return text + (signature.secondResult ? nameOf(*signature.secondResult) + "*)" : ")");
}

// What lowering a call of each declared overload gave.
struct Survey {
  Names refused, names, signatures;

  Survey() {
    std::vector<Prototype> prototypes;
    addDeclared("spir64", "CL1.2", prototypes);
    addDeclared("spir", "CL2.0", prototypes);
    addDeclared("spir64", "CL3.0", prototypes);
    for (const Prototype& prototype : prototypes) lower(prototype);
  }

  void lower(const Prototype& prototype) {
    ir::Program program;
    ir::Function function;
    ProgramBuilder shared(program);
    FunctionBuilder out(shared, function);
    CallSite call{out, prototype};
    for (const DeclaredType& parameter : prototype.parameters) {
      call.arguments.push_back(out.registers(parameter.value));
      call.argumentTypes.push_back(parameter.value);
    }
    names.insert(prototype.name);
    try {
      const bool hasResult = lowerBuiltinCall(call) != ir::kNoOperand;
      if (prototype.result.value.lanes > 0 && !hasResult) refused.insert(prototype.name + " has no result");
    } catch (const Inexpressible& what) {
      refused.insert(what.what());
    }
    for (const ir::BuiltinCall& pure : program.builtinCalls)
      signatures.insert(spell(prototype.name, pure.signature));
    for (const ir::CollectiveCall& collective : program.collectiveCalls)
      signatures.insert(spell(prototype.name, collective.signature));
  }
};

const Survey& overloadSurvey() {
  static const Survey kSurvey;
  return kSurvey;
}

Names ourSignatures() {
  Names ours;
  for (const builtins::Builtin& builtin : builtins::allBuiltins()) {
    for (const builtins::Signature& signature : builtin.signatures())
      ours.insert(spell(builtin.name, signature));
  }
  for (const builtins::Collective& collective : builtins::allCollectives()) {
    if (collective.extension == kAbsentFromClang || collective.extension == builtins::kIntelSubGroups)
      continue;
    for (const builtins::Signature& signature : collective.signatures())
      ours.insert(spell(collective.name, signature));
  }
  return ours;
}

// One a line, so that a failure lists them all.
std::string without(const Names& all, const Names& excluded) {
  std::string rest;
  for (const std::string& name : all) {
    if (!excluded.contains(name)) rest += name + "\n";
  }
  return rest;
}

TEST(Overloads, EveryDeclaredOneIsLowered) {
  EXPECT_GT(overloadSurvey().names.size(), 900U);
  EXPECT_EQ(without(overloadSurvey().refused, {}), "");
}

TEST(Overloads, EveryDeclaredOneHasAReference) {
  EXPECT_GT(overloadSurvey().signatures.size(), 8000U);
  EXPECT_EQ(without(overloadSurvey().signatures, ourSignatures()), "");
}

TEST(Overloads, WeInventNone) {
  EXPECT_EQ(without(ourSignatures(), overloadSurvey().signatures), "");
  Names lowered;
  for (const LoweredBuiltin& builtin : loweredBuiltins()) {
    if (!builtin.extension.starts_with("cl_intel_")) lowered.insert(builtin.name);
  }
  // Clang has these three built in.
  EXPECT_EQ(without(lowered, overloadSurvey().names), "to_global\nto_local\nto_private\n");
}

TEST(Overloads, ThePreludeDeclaresWhatClangLacks) {
  Profile profile = everyFeatureProfile();
  const std::string source = kernelWith("f[0] = work_group_reduce_mul(f[0]);");
  profile.features.erase(kAbsentFromClang);
  EXPECT_EQ(compileSource(source, {}, profile).facts.status, SourceFacts::Status::NeedsFeature);
  profile.features.insert(kAbsentFromClang);
  EXPECT_EQ(compileSource(source, {}, profile).program.collectiveCalls.at(0).signature.result.scalar,
            Scalar::F32);
}

}  // namespace
}  // namespace clv::frontend
