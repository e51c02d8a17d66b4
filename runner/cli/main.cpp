#include <iostream>

#include "runner/base/process/interrupt.h"
#include "runner/base/process/standard_streams.h"
#include "runner/base/text.h"
#include "runner/cli/commands.h"
#include "runner/report/tally.h"

int main(int argc, char** argv) {
  using namespace clv;
  process::guardStandardStreams();
  process::catchInterrupts();
  try {
    std::vector<std::unique_ptr<cli::Command>> commands;
    commands.push_back(cli::devicesCommand());
    commands.push_back(cli::runCommand());
    commands.push_back(cli::checkCommand());
    commands.push_back(cli::explainCommand());
    commands.push_back(cli::reportCommand());
    commands.push_back(cli::diffCommand());
    commands.push_back(cli::reproCommand());
    commands.push_back(cli::huntCommand());
    commands.push_back(cli::sweepCommand());
    commands.push_back(cli::benchCommand());
    commands.push_back(cli::recordCommand());
    const int exitCode = cli::dispatch(commands, argc, argv);
    if (!process::wasOutputLost()) return exitCode;
    std::cerr << "clverdict: cannot write to standard output\n";
  } catch (const std::exception& error) {
    std::cout.flush();
    std::cerr << "clverdict: " << text::printableLines(error.what()) << '\n';
  }
  process::raiseCaughtSignal();
  return report::kExitTrouble;
}
