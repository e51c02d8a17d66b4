#include <iostream>

#include "runner/cli/commands.h"
#include "runner/text/text.h"

namespace clv::cli {
namespace {

std::string languagesOf(const Profile& profile) {
  std::vector<std::string> versions;
  versions.reserve(profile.languageVersions.size());
  for (int version : profile.languageVersions)
    versions.push_back(std::to_string(version / 100) + "." + std::to_string(version / 10 % 10));
  return text::join(versions, " ");
}

void printField(const char* label, const std::string& value) {
  std::cout << "  " << label << ": " << text::printableLine(value) << '\n';
}

}  // namespace

int listDevices(const Options& options) {
  for (const device::Device& device : device::findDevices(options.choice)) {
    const device::Description& description = device.description;
    const Profile& profile = description.profile;
    std::cout << text::printableLine(device.name) << '\n';
    printField("driver", device.driver);
    printField("platform", description.platform + ", driver version " + description.driverVersion);
    printField("device", description.type + ", " + description.version);
    printField("OpenCL C", languagesOf(profile));
    printField("float subnormals", profile.floats.f32.mayFlush ? "may be flushed" : "kept");
    printField("features", text::join({profile.features.begin(), profile.features.end()}, " "));
  }
  return 0;
}

}  // namespace clv::cli
