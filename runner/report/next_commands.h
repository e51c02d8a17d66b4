// The commands that repeat a case of a run, and that shrink its fault.
#pragma once

#include <string>

#include "runner/store/run.h"

namespace clv::report {

// A line for a shell, around the run's folder. A page that was moved puts in its own.
struct FolderCommand {
  std::string before, after;  // empty if there is no such command

  std::string on(const std::string& folder) const;
};

struct NextCommands {
  FolderCommand repeat, shrink;
};

// Each sets the driver's variables as the run had them.
NextCommands nextCommandsFor(const store::Run& run, const Record& record);

// " --name value", for a shell.
std::string optionWords(const std::string& name, const std::string& value);
// --launcher and --worker, as far as they were given.
std::string launcherWords(const Launcher& launcher);
// What follows `clverdict repro FOLDER`: the case, and a folder that is named after it.
std::string shrinkWords(const std::string& id);

}  // namespace clv::report
