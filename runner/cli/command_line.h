// What a command needs to declare its options. No command sees CLI11, which is slow to compile.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's name
class App;
}

namespace clv::cli {

struct Flag {
  std::string names;  // "-o,--out", or "PATH" for a positional argument
  std::string type;   // what --help calls the value: "DIR"
  std::string help;
  bool required = false;
};

struct Bounds {
  uint64_t least = 0, most = std::numeric_limits<uint64_t>::max();
};

// Binds one command's options to variables, whose present values are the defaults.
class Parser {
 public:
  explicit Parser(CLI::App& command) : command_(&command) {}

  void add(const Flag& flag, bool& isSet);
  void add(const Flag& flag, std::string& value);
  // An option takes one value each time that it is given; a positional argument takes all that are left.
  void add(const Flag& flag, std::vector<std::string>& values);
  void add(const Flag& flag, uint64_t& count, Bounds bounds = {});
  void add(const Flag& flag, unsigned& count, Bounds bounds);
  // The start of a line for the shell, to which words will be added.
  void addShellCommand(const Flag& flag, std::string& command);
  void addSeconds(const Flag& flag, double& seconds);
  // Lets through the options that it does not know, which unknownOptions() then gives.
  void allowUnknownOptions();
  std::vector<std::string> unknownOptions() const;

  // After parsing: whether the user wrote this option, such as "--seed".
  bool given(const std::string& name) const;

 private:
  CLI::App* command_;
};

// Thrown by a command for options that do not go together.
[[noreturn]] void throwUsageError(const std::string& message);

struct Example {
  std::string command, purpose;
};

struct Help {
  std::string name, summary;
  std::vector<Example> examples;
};

class Command {
 public:
  virtual ~Command() = default;
  virtual Help help() const = 0;
  virtual void declare(Parser& parser) = 0;
  // For a command that runs another program: where to put the words after `--`, exactly as they are.
  virtual std::vector<std::string>* wordsAfterOptions() { return nullptr; }
  // Returns the exit code, and throws when it cannot do its job.
  virtual int execute(const Parser& parser) = 0;
};

// "0.1.0"
const char* versionText();

// Runs the command that the arguments name.
int dispatch(const std::vector<std::unique_ptr<Command>>& commands, int argc, char** argv);

}  // namespace clv::cli
