#include "runner/device/devices.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace clv {
namespace {

using testing::ElementsAre;

std::vector<std::string> namesSelectedBy(const DeviceChoice& choice) {
  const DeviceDescription pocl{.platform = "Portable Computing Language",
                               .name = "pthread-Intel(R) Xeon",
                               .driverVersion = "3.1+debian"};
  const DeviceDescription intel{.platform = "Intel(R) OpenCL", .name = "Xeon", .driverVersion = "2026.22.10"};
  std::vector<std::string> names;
  for (const Device& device : device::selectDevices({pocl, intel, intel}, choice))
    names.push_back(device.name);
  return names;
}

TEST(DeviceChoice, PrefersADriversNameToAProcessors) {
  EXPECT_THAT(namesSelectedBy({"Intel"}), ElementsAre("intel-2026.22 (Xeon)", "intel-2026.22 (Xeon) #2"));
  EXPECT_THAT(namesSelectedBy({"portable"}), ElementsAre("pocl-3.1 (pthread-Intel(R) Xeon)"));
  EXPECT_THAT(namesSelectedBy({.text = "pocl", .label = "mine"}), ElementsAre("mine"));
  EXPECT_EQ(namesSelectedBy({"xeon"}).size(), 3);
  EXPECT_THAT(namesSelectedBy({"gpu"}), ElementsAre());
}

}  // namespace
}  // namespace clv
