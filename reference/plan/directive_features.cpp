// What a `requires` directive asks of a device.
#include "reference/plan/directives.h"
#include "reference/plan/language_version.h"

namespace clv {

std::optional<std::string> firstMissingFeature(const std::vector<std::string>& features,
                                               const Profile& profile) {
  for (const std::string& feature : features) {
    if (const std::optional<int> version = languageVersionNamed(feature)) {
      if (profile.languageVersions.lower_bound(*version) == profile.languageVersions.end())
        return "OpenCL C " + feature.substr(2) + " or later";
    } else if (feature == "non_uniform_groups") {
      if (!profile.nonUniformGroups) return "non-uniform work-groups";
    } else if (feature == "__opencl_c_images") {
      if (profile.imageFormats.empty()) return "images";
    } else if (!profile.has(feature) &&
               !(feature == "cl_khr_subgroups" && profile.has("__opencl_c_subgroups"))) {
      return feature;
    }
  }
  return std::nullopt;
}

}  // namespace clv
