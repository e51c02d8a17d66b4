#include "runner/planner/worker/translation.h"

#include "reference/frontend/bitcode.h"
#include "reference/frontend/build_options.h"
#include "runner/planner/worker/spirv_environment.h"
#include "runner/planner/worker/spirv_module.h"
#include "runner/planner/worker/tool.h"

namespace clv::planner {
namespace {

std::vector<std::string> translatorCommand(const SpirvRequest& request, const frontend::Bitcode& bitcode) {
  std::string extensions = "--spirv-ext=-all";
  for (const std::string& extension : spirvExtensionsOf(request.source.profile))
    extensions += ",+" + extension;
  return {request.tools.translator,
          "--spirv-max-version=" + frontend::versionText(*request.spirvVersions.rbegin()), extensions,
          // SPIR-V allows contraction unless a kernel forbids all of it. The translator's own guess at that
          // misses a product that went through memory.
          bitcode.forbidsContraction ? "--spirv-fp-contract=off" : "--spirv-fp-contract=fast",
          // On some devices `mad` has no bound, as a sum with a product has.
          "--spirv-replace-fmuladd-with-ocl-mad=false", "-", "-o", "-"};
}

}  // namespace

Translation translateToSpirv(const SpirvRequest& request) {
  const frontend::Bitcode bitcode = frontend::compileToBitcode(request.source, request.languageVersion);
  const ToolOutput translated = runTool(translatorCommand(request, bitcode), bitcode.bytes);
  if (!translated.succeeded) return {.problem = "the SPIR-V translator fails on it", .log = translated.log};

  SpirvModule module(translated.bytes);
  if (const std::optional<std::string> name = module.firstImport())
    return {.problem = "the SPIR-V translator leaves a call undefined", .log = *name};
  if (module.imagesAndSamplers() != bitcode.imagesAndSamplers)
    return {.problem = "the SPIR-V translator loses the type of an unused sampler or image"};
  for (const uint32_t capability : module.capabilities()) {
    if (std::optional<std::string> lack = lackOfCapability(capability, request.source.profile))
      return {.lack = std::move(*lack)};
  }
  // The translator takes the earliest that will do, which a device need not list.
  const auto version = request.spirvVersions.lower_bound(module.version());
  if (version == request.spirvVersions.end())
    return {.lack = "SPIR-V " + frontend::versionText(module.version())};
  module.setVersion(*version);
  if (bitcode.hasEarlyAtomics) module.widenRelaxedAtomics();

  std::string bytes = module.bytes();
  const ToolOutput validated =
      runTool({request.tools.validator, "--target-env", "spv" + frontend::versionText(*version), "-"}, bytes);
  if (!validated.succeeded)
    return {.problem = "the SPIR-V translator makes an invalid module of it", .log = validated.log};
  return {.bytes = std::move(bytes)};
}

Translation translateToBitcode(const BitcodeRequest& request) {
  const std::string builtins = request.languageVersion < 200 ? "CL1.2" : "CL2.0";
  ToolOutput translated = runTool(
      {request.tools.translator, "-r", "--spirv-target-env=" + builtins, "/proc/self/fd/0", "-o", "-"},
      request.module);
  if (!translated.succeeded) return {.problem = "the translator cannot read it back", .log = translated.log};
  return {.bytes = std::move(translated.bytes)};
}

}  // namespace clv::planner
