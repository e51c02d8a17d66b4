// The command line as JSON, from which scripts/manual writes the reference, the man page and the completion.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runner/cli/command_line.h"

namespace clv::cli {

// `app` has a subcommand for each of `commands`, with its options declared.
std::string descriptionOf(const CLI::App& app, const std::vector<std::unique_ptr<Command>>& commands);

}  // namespace clv::cli
