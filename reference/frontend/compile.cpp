// The choice of a language version, and the classification of a source.
#include "reference/frontend/compile.h"

#include <utility>

#include <algorithm>
#include "reference/frontend/attempt.h"
#include "reference/program/default_version.h"

namespace clv::frontend {
namespace {

using Status = SourceFacts::Status;

// The version in which a source is first tried, and in which a driver gets one that we cannot compile.
int firstVersion(const Profile& profile) {
  for (int version : {120, 110, 100, 300, 200}) {
    if (profile.languageVersions.contains(version)) return version;
  }
  return 120;
}

// 3.0 comes before 2.0, as more drivers have it: they then build the same program.
std::vector<int> versionsToTry(const Profile& profile, const BuildOptions& options) {
  if (options.languageVersion) return {*options.languageVersion};
  std::vector<int> versions{firstVersion(profile)};
  for (int version : {300, 200}) {
    if (version != versions.front() && profile.languageVersions.contains(version))
      versions.push_back(version);
  }
  return versions;
}

// Also has the rarer Khronos extensions, whether or not the reference models them.
Profile permissiveProfile(unsigned addressBits) {
  Profile profile = everyFeatureProfile();
  profile.addressBits = addressBits;
  profile.features.insert({"cl_khr_gl_msaa_sharing", "cl_khr_mipmap_image", "cl_khr_mipmap_image_writes",
                           "cl_khr_work_group_uniform_arithmetic"});
  return profile;
}

struct Versioned {
  int version;
  Attempt attempt;
};

// The first attempt that succeeds, or else the one with the fewest errors. Intel's sub-groups are the last
// resort, so that a source which needs only Khronos's gets the same version on every device.
Versioned tryVersions(const CompileRequest& request, const Profile& profile, const MacroValues& macros,
                      const BuildOptions& options, Compilation& compilation) {
  std::optional<Versioned> best;
  bool missesSubGroups = false;
  for (const bool withIntel : {false, true}) {
    if (withIntel && !(missesSubGroups && profile.has(builtins::kIntelSubGroups))) break;
    for (int version : versionsToTry(profile, options)) {
      Versioned tried{version, runClang(request, {version, profile, macros, options, withIntel})};
      compilation.facts.macrosToProbe.merge(tried.attempt.macrosToProbe);
      compilation.lookups.merge(tried.attempt.lookups);
      if (!tried.attempt.failure) return tried;
      missesSubGroups |= tried.attempt.nameOfFailure.find("sub_group") != std::string::npos;
      if (!best || tried.attempt.errorCount < best->attempt.errorCount) best = std::move(tried);
    }
  }
  return std::move(*best);
}

std::string whatOptionsNeed(const Profile& profile, const BuildOptions& options) {
  if (options.languageVersion && !profile.languageVersions.contains(*options.languageVersion))
    return "the device lacks OpenCL C " + versionText(*options.languageVersion);
  if (options.correctlyRoundedDivideSqrt && !profile.correctlyRoundedDivideSqrt)
    return "the device lacks correctly rounded division and square root";
  return {};
}

// How the names of the extensions begin that may declare an identifier which Clang lacks. Empty if none does.
std::string extensionDeclaring(std::string_view name) {
  static constexpr std::pair<std::string_view, std::string_view> kPrefixes[] = {
      {"amd_", "cl_amd_"},
      {"arm_", "cl_arm_"},
      {"img_", "cl_img_"},
      {"intel_", "cl_intel_"},
      {"qcom_", "cl_qcom_"},
      {"async_work_group_copy_fence", "cl_khr_async_work_group_copy_fence"},
      {"async_work_group_copy_", "cl_khr_extended_async_copies"},
      {"clock_read_", "cl_khr_kernel_clock"}};
  for (const auto& [ofName, ofExtension] : kPrefixes) {
    if (name.starts_with(ofName)) return std::string(ofExtension);
  }
  return "";
}

bool isSubGroupOperation(const ir::Program& program, const ir::Instruction& instruction) {
  switch (instruction.op) {
    case ir::Op::Query: return static_cast<ir::Query>(instruction.variant) >= ir::Query::SubGroupSize;
    case ir::Op::Barrier:
      return static_cast<builtins::Scope>(instruction.variant) == builtins::Scope::SubGroup;
    case ir::Op::Collective:
      return program.collectiveCalls[instruction.detail].collective->scope == builtins::Scope::SubGroup;
    default: return false;
  }
}

bool usesSubGroups(const ir::Program& program) {
  for (const ir::Function& function : program.functions) {
    for (const ir::Instruction& instruction : function.code) {
      if (isSubGroupOperation(program, instruction)) return true;
    }
  }
  return false;
}

std::vector<std::string> driverOptions(const CompileRequest& request, const BuildOptions& options,
                                       int version, bool includesFiles) {
  std::vector<std::string> words;
  // The driver gets the text alone, so it must be told the folder that Clang searched first.
  if (includesFiles) {
    const size_t slash = request.path.rfind('/');
    words = {"-I", slash == std::string::npos ? "." : request.path.substr(0, slash == 0 ? 1 : slash)};
  }
  words.insert(words.end(), options.forDriver.begin(), options.forDriver.end());
  words.push_back(options.leavesVersionToDriver ? std::string(kDefaultVersionOption)
                  : options.cxxOption.empty()   ? "-cl-std=CL" + versionText(version)
                                                : options.cxxOption);
  return words;
}

}  // namespace

Compilation compile(const CompileRequest& request) {
  const BuildOptions options = parseBuildOptions(request.options);
  Compilation compilation;
  SourceFacts& facts = compilation.facts;
  if (!options.error.empty()) {
    facts.reason = options.error;
    facts.driverOptions = driverOptions(request, options, firstVersion(request.profile), false);
    return compilation;
  }

  auto [version, attempt] = tryVersions(request, request.profile, request.deviceMacros, options, compilation);
  if (!attempt.forbiddenFile.empty()) {
    facts.status = Status::Forbidden;
    facts.heading = "it includes a file outside its own folder";
    facts.reason = facts.heading + ": " + attempt.forbiddenFile + "; allow that file's folder with -I";
    facts.kernelNames = std::move(attempt.kernelNames);
    return compilation;
  }
  if (const std::string need = whatOptionsNeed(request.profile, options); !need.empty())
    attempt.failure.give(need, 0, need);
  facts.driverOptions = driverOptions(request, options, version, attempt.includesFiles);
  facts.diagnostics = std::move(attempt.diagnostics);
  facts.kernelNames = std::move(attempt.kernelNames);
  facts.traits = std::move(attempt.traits);
  facts.reason = attempt.failure.text();
  facts.heading = attempt.failure.heading();

  const std::string extension =
      options.cxxOption.empty() ? extensionDeclaring(attempt.nameOfFailure) : "cl_ext_cxx_for_opencl";
  const bool deviceHasIt =
      !extension.empty() && std::ranges::any_of(request.profile.features, [&](const std::string& each) {
        return each.starts_with(extension);
      });
  if (!options.cxxOption.empty())
    facts.heading = facts.reason =
        deviceHasIt ? "not modelled: C++ for OpenCL" : "the device lacks " + extension;
  if (deviceHasIt && options.cxxOption.empty())
    facts.reason = "not modelled: " + attempt.nameOfFailure + ", of an extension that the device has";
  if (deviceHasIt || !options.cxxOption.empty()) {
    facts.status = deviceHasIt ? Status::Unsupported : Status::NeedsFeature;
    return compilation;
  }
  if (!attempt.failure) {
    facts.status = Status::Valid;
    facts.unmodelled = options.unmodelled.empty() ? attempt.unmodelled.text() : options.unmodelled;
    facts.notPortable = options.notPortable.empty() ? attempt.notPortable.text() : options.notPortable;
    if (options.leavesVersionToDriver && version != firstVersion(request.profile))
      facts.notPortable = "it needs OpenCL C " + versionText(version) + ", and does not ask for it";
    compilation.program = std::move(attempt.program);
    facts.usesSubGroups = usesSubGroups(compilation.program);
    facts.usesPrintf = !compilation.program.printfCalls.empty();
    return compilation;
  }

  Attempt permissive =
      tryVersions(request, permissiveProfile(request.profile.addressBits), {}, options, compilation).attempt;
  if (permissive.kernelNames.size() >= facts.kernelNames.size())
    facts.kernelNames = std::move(permissive.kernelNames);
  if (permissive.failure && extensionDeclaring(permissive.nameOfFailure).empty()) {
    // What no feature cures is the better reason.
    facts.reason = permissive.failure.text();
    facts.heading = permissive.failure.heading();
    facts.diagnostics = std::move(permissive.diagnostics);
  } else {
    facts.status = Status::NeedsFeature;
  }
  return compilation;
}

}  // namespace clv::frontend
