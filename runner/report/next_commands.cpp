#include "runner/report/next_commands.h"

#include <algorithm>
#include <cctype>

#include "runner/device/variables.h"
#include "runner/report/escape.h"

namespace clv::report {
namespace {

std::string settingsOf(const Device& device) {
  std::string settings;
  // The run may be someone else's, and is not to choose what our shell loads.
  for (const auto& [name, value] : device.variables.value_or(Variables{})) {
    if (device::isDriverVariable(name))
      settings.append(name).append("=").append(shellWord(value)).append(" ");
  }
  return settings;
}

}  // namespace

std::string FolderCommand::on(const std::string& folder) const {
  return before.empty() ? "" : before + shellWord(folder.starts_with('-') ? "./" + folder : folder) + after;
}

std::string optionWords(const std::string& name, const std::string& value) {
  return " " + name + (value.starts_with('-') ? "=" : " ") + shellWord(value);
}

std::string launcherWords(const Launcher& launcher) {
  return (launcher.isGiven() ? optionWords("--launcher", launcher.command) : "") +
         (launcher.worker.empty() ? "" : optionWords("--worker", launcher.worker));
}

std::string shrinkWords(const std::string& id) {
  constexpr size_t kLongestName = 80;
  std::string name = id.substr(id.size() - std::min(id.size(), kLongestName));
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return " " + shellWord(id) + " --out repro-" + name;
}

NextCommands nextCommandsFor(const store::Run& run, const Record& record) {
  const Outcome& outcome = record.result.outcome;
  // Of a sweep, only the calls that went wrong can be replayed.
  if (!record.program || (outcome.sweep && record.specs.empty())) return {};
  const Device& device = run.devices[record.result.device];
  const std::string program = settingsOf(device) + "clverdict ";
  const bool isOneOfSeveral = run.devices.size() > 1;
  NextCommands commands{{program + "check --replay ", optionWords("--filter", record.result.id)}};
  if (!device.library.empty()) commands.repeat.after += optionWords("--icd", device.library);
  commands.repeat.after += launcherWords(device.launcher);
  if (isOneOfSeveral) commands.repeat.after += optionWords("--device", device.driver);
  if (!outcome.isFault() || outcome.trace.onlyWhenTimed) return commands;

  commands.shrink = {program + "repro ", shrinkWords(record.result.id) + launcherWords(device.launcher)};
  const auto isNamesake = [&](const Device& other) { return other.driver.starts_with(device.driver); };
  if (isOneOfSeveral)
    commands.shrink.after += optionWords(
        "--device", std::ranges::count_if(run.devices, isNamesake) > 1 ? device.name : device.driver);
  return commands;
}

}  // namespace clv::report
