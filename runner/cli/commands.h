// The commands, each in a file of its own.
#pragma once

#include <memory>

#include "runner/cli/command_line.h"

namespace clv::cli {

std::unique_ptr<Command> devicesCommand();
std::unique_ptr<Command> runCommand();
std::unique_ptr<Command> checkCommand();
std::unique_ptr<Command> explainCommand();
std::unique_ptr<Command> reportCommand();
std::unique_ptr<Command> diffCommand();
std::unique_ptr<Command> reproCommand();
std::unique_ptr<Command> huntCommand();
std::unique_ptr<Command> sweepCommand();
std::unique_ptr<Command> benchCommand();
std::unique_ptr<Command> recordCommand();

}  // namespace clv::cli
