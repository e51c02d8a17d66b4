#include "runner/device/variables.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "runner/device/local_slot.h"

namespace clv::device {

bool isDriverVariable(std::string_view name) {
  // All drivers' for every device, as one driver may stand on another.
  constexpr auto kPrefixes = std::to_array<std::string_view>({"POCL_",
                                                              "RUSTICL_",
                                                              "CLOVER_",
                                                              "MESA_",
                                                              "GALLIUM_",
                                                              "GALLIVM_",
                                                              "LP_",
                                                              "NIR_",
                                                              "OCLGRIND_",
                                                              "CL_CONFIG_",
                                                              "DPCPP_CPU_",
                                                              "IGC_",
                                                              "NEO_",
                                                              "NEOReadDebugKeys",
                                                              "OverrideDefaultFP64Settings",
                                                              "CUDA_FORCE_",
                                                              "CUDA_DISABLE_",
                                                              "CUDA_LAUNCH_",
                                                              "AMD_DEBUG",
                                                              "AMD_OCL_",
                                                              "GPU_MAX_",
                                                              "GPU_FORCE_",
                                                              "HSA_",
                                                              "CLVK_"});
  constexpr auto kSecrets = std::to_array<std::string_view>({"_KEY", "TOKEN", "SECRET", "PASSW"});
  constexpr std::string_view kLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
  const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  return std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return name.starts_with(prefix); }) &&
         std::ranges::none_of(kSecrets, has) && name.find_first_not_of(kLetters) == std::string_view::npos;
}

Variables driverVariables() {
  const process::Environment replaced = workerEnvironment("", Threads::All);
  Variables variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting = *entry;
    const std::string name(setting.substr(0, setting.find('=')));
    if (name.size() < setting.size() && isDriverVariable(name) && !replaced.contains(name))
      variables.emplace(name, setting.substr(name.size() + 1));
  }
  return variables;
}

}  // namespace clv::device
