#include <iostream>

#include "runner/base/text.h"
#include "runner/cli/commands.h"
#include "runner/cli/options.h"

namespace clv::cli {
namespace {

std::string languagesOf(const Profile& profile) {
  std::vector<std::string> versions;
  versions.reserve(profile.languageVersions.size());
  for (int version : profile.languageVersions)
    versions.push_back(std::to_string(version / 100) + "." + std::to_string(version / 10 % 10));
  return text::join(versions, " ");
}

std::string routesOf(const DeviceDescription& device) {
  return std::string("source") + (device.spirvVersions.empty() ? "" : " spirv") + " binary" +
         (device.hasLinker ? " link" : "");
}

void printField(const char* label, const std::string& value) {
  std::cout << "  " << label << ": " << text::printableLine(value) << '\n';
}

int listDevices(const DeviceChoice& choice) {
  for (const Device& device : device::findDevices(choice)) {
    const DeviceDescription& description = device.description;
    const Profile& profile = description.profile;
    std::cout << text::printableLine(device.name) << '\n';
    printField("driver", device.driver);
    printField("platform", description.platform + ", driver version " + description.driverVersion);
    printField("device", description.type + ", " + description.version);
    printField("OpenCL C", languagesOf(profile));
    printField("routes", routesOf(description));
    printField("float subnormals", profile.floats.f32.mayFlush ? "may be flushed" : "kept");
    printField("features", text::join({profile.features.begin(), profile.features.end()}, " "));
  }
  return 0;
}

class DevicesCommand final : public Command {
 public:
  Help help() const override {
    return {"devices",
            "List the devices that can be tested.",
            {{"clverdict devices", "List the installed devices."},
             {"clverdict devices --icd build/libmydriver.so", "Try a driver that is not installed."}}};
  }
  void declare(Parser& parser) override { addDeviceOptions(parser, choice_); }
  int execute(const Parser& /*parser*/) override { return listDevices(choice_); }

 private:
  DeviceChoice choice_;
};

}  // namespace

std::unique_ptr<Command> devicesCommand() { return std::make_unique<DevicesCommand>(); }

}  // namespace clv::cli
