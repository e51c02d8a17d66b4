#include "runner/device/devices.h"

#include <cstdlib>
#include <map>
#include <memory>
#include <stdexcept>

#include "runner/base/process/host_limits.h"
#include "runner/base/text.h"
#include "runner/device/worker_driver.h"
#include "runner/model/wording.h"

namespace clv::device {
namespace {

constexpr double kListingSeconds = 60;

// The platform's first word, and the first two numbers of the driver's version.
std::string driverNameOf(const DeviceDescription& description) {
  std::string name = text::lowerCase(description.platform);
  if (name == "portable computing language") name = "pocl";
  name = name.substr(0, name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789"));
  if (name.empty()) name = "driver";

  const std::string& version = description.driverVersion;
  const size_t start = version.find_first_of("0123456789");
  if (start == std::string::npos) return name;
  std::vector<std::string> numbers =
      text::split(version.substr(start, version.find_first_not_of("0123456789.", start) - start), ".");
  if (numbers.size() > 2) numbers.resize(2);
  return name + "-" + text::join(numbers, ".");
}

std::string adviceWithoutDevices(const DeviceChoice& choice, const Answer& answer) {
  if (!answer.done()) {
    return "a driver failed while its devices were listed (" + reasonOf({.why = answer.trouble}) +
           "). Load one driver at a time with --icd LIBRARY.\n" + answer.standardError;
  }
  if (!answer.reply.log.empty()) return "cannot load the driver given to --icd: " + answer.reply.log;
  if (!choice.library.empty()) {
    return choice.library +
           " shows no OpenCL device. Give --icd the library that the driver's .icd file names, and set any "
           "variable that the driver needs (docs/drivers.md).";
  }
  return "no OpenCL platform with a device was found. Install a driver (on Debian: apt install "
         "pocl-opencl-icd), check OCL_ICD_VENDORS, or name a driver's library with --icd.";
}

// A bare name is left for the dynamic loader to find, unless it is a file here.
std::string libraryOf(const DeviceChoice& choice) {
  const std::string& library = choice.library;
  if (choice.launcher.isGiven()) return library;  // a path on the other side
  const std::unique_ptr<char, decltype(&std::free)> resolved(realpath(library.c_str(), nullptr), &std::free);
  if (resolved && library[0] != '/') return resolved.get();
  return library;
}

}  // namespace

std::vector<Device> selectDevices(const std::vector<DeviceDescription>& all, const DeviceChoice& choice) {
  // A driver's name comes first, or "intel" would also select PoCL on an Intel processor.
  const std::string wanted = text::lowerCase(choice.text);
  std::vector<Device> byDriver, byAnyName;
  for (const DeviceDescription& description : all) {
    Device device{.description = description, .library = choice.library, .driver = driverNameOf(description)};
    device.name = device.driver + " (" + description.name + ")";
    const std::string names =
        text::join({device.name, description.platform, description.type, choice.label}, "\n");
    if (device.driver.starts_with(wanted)) byDriver.push_back(device);
    if (text::lowerCase(names).find(wanted) != std::string::npos) byAnyName.push_back(device);
  }
  std::vector<Device> selected = byDriver.empty() ? byAnyName : byDriver;
  std::map<std::string, int> uses;
  for (Device& device : selected) {
    if (!choice.label.empty()) device.name = choice.label;
    const int use = ++uses[device.name];
    if (use > 1) device.name += " #" + std::to_string(use);
  }
  return selected;
}

std::vector<Device> findDevices(const DeviceChoice& choice) {
  return listDevices(choice, Threads::Few).devices;
}

std::shared_ptr<Driver> driverOf(const Device& device, Threads threads) {
  return std::make_shared<WorkerDriver>(device.library, device.description.index, threads, device.loadedFiles,
                                        device.launcher);
}

Listing listDevices(const DeviceChoice& choice, Threads threads) {
  if (!choice.launcher.isGiven() && !choice.launcher.worker.empty())
    throw std::runtime_error("--worker names the worker behind a launcher, so give --launcher too");
  DeviceChoice resolved = choice;
  resolved.library = libraryOf(choice);
  const auto lister =
      std::make_shared<WorkerDriver>(resolved.library, 0, threads, std::nullopt, choice.launcher);
  const Answer answer = lister->ask(ListRequest{resolved.library}, kListingSeconds);
  const std::vector<DeviceDescription>& all = answer.reply.devices;
  if (!answer.done() || all.empty())
    throw std::runtime_error(process::withTightLimit(adviceWithoutDevices(choice, answer)));

  std::vector<Device> selected = selectDevices(all, resolved);
  for (Device& device : selected) {
    device.loadedFiles = answer.reply.loadedFiles;
    device.variables = lister->variables();
    device.launcher = choice.launcher;
  }
  if (!selected.empty()) {
    lister->choose(selected.front().description.index);
    return {std::move(selected), lister};
  }
  std::string message = "no device matches --device '" + choice.text + "'. Give part of one of these names:";
  for (const Device& device : selectDevices(all, {})) message += "\n  " + device.name;
  throw std::runtime_error(message);
}

}  // namespace clv::device
