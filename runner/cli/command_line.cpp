#include "runner/cli/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <charconv>
#include <iostream>
#include <utility>

#include "runner/base/process/sandbox.h"
#include "runner/base/text.h"
#include "runner/cli/description.h"
#include "runner/report/tally.h"

namespace clv::cli {
namespace {

constexpr const char* kExitCodes =
    "The exit code is 0 if there is no driver fault beyond the baseline, 1 if there is one, and 2 if the job "
    "could not be done.";
// CLI11 prints an option's help from this column on.
constexpr size_t kHelpColumn = 30;

// CLI11 indents each line of a help text, but does not break long ones.
std::string inLines(const std::string& sentences, size_t column) {
  constexpr size_t kWidth = 80;
  std::string lines;
  size_t used = column;
  for (const std::string& word : text::split(sentences, " ")) {
    if (!lines.empty()) {
      const bool fits = used + 1 + word.size() <= kWidth;
      lines += fits ? ' ' : '\n';
      used = fits ? used + 1 : column;
    }
    lines += word;
    used += word.size();
  }
  return lines;
}

// CLI11 would wrap a negative or huge number, and finds NaN within any range.
template <typename T>
CLI::Validator within(T least, T most, const std::string& expected) {
  const auto complaint = [=](const std::string& word) {
    T value{};
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    const bool read = error == std::errc{} && end == word.data() + word.size();
    return read && value >= least && value <= most
               ? ""
               : (word.empty() ? "an empty value" : word) + " is not " + expected;
  };
  return {complaint, ""};
}

template <typename T>
CLI::Option* addValue(CLI::App& command, const Flag& flag, T& value) {
  return command.add_option(flag.names, value, inLines(flag.help, kHelpColumn))
      ->type_name(flag.type)
      ->required(flag.required);
}

template <typename T>
void addCount(CLI::App& command, const Flag& flag, T& count, Bounds bounds) {
  const std::string most = bounds.most == Bounds().most ? "2^64 - 1" : std::to_string(bounds.most);
  const std::string expected = "a whole number from " + std::to_string(bounds.least) + " to " + most;
  CLI::Option* option = addValue(command, flag, count)->check(within(bounds.least, bounds.most, expected));
  if (count >= bounds.least) option->capture_default_str();
}

std::string linesOf(const std::vector<Example>& examples) {
  std::string lines = "Examples:";
  for (const Example& example : examples) lines += "\n  # " + example.purpose + "\n  " + example.command;
  return lines;
}

// The words as CLI11 takes them, the last first. It would give `--name=` the next word as its value.
std::vector<std::string> wordsFor(CLI::App& app, int argc, char** argv) {
  const CLI::App* command = &app;
  const auto takesValue = [&](const std::string& name) {
    const CLI::Option* option = name.starts_with('-') ? command->get_option_no_throw(name) : nullptr;
    return option != nullptr && option->get_items_expected_max() > 0;
  };
  std::vector<std::string> words;
  bool isValue = false, optionsHaveEnded = false;
  for (int i = 1; i < argc; ++i) {
    const std::string word = words.emplace_back(argv[i]);
    if (std::exchange(isValue, false) || optionsHaveEnded) continue;
    if (command == &app) {
      for (const CLI::App* named :
           app.get_subcommands([&](CLI::App* each) { return each->check_name(word); }))
        command = named;
    } else if (word.starts_with("--") && word.ends_with('=') && takesValue(word.substr(0, word.size() - 1))) {
      words.back().pop_back();
      words.emplace_back();
    } else {
      isValue = takesValue(word);
      optionsHaveEnded = word == "--";
    }
  }
  return {words.rbegin(), words.rend()};
}

// CLI11 would read lists into another program's words, such as `[out]`. Returns how many words are left to
// it.
int setAsideWordsAfterOptions(Command& command, int argc, char** argv) {
  std::vector<std::string>* words = command.wordsAfterOptions();
  char** dashes = std::find(argv, argv + argc, std::string_view("--"));
  if (words == nullptr || dashes == argv + argc || argv[1] != command.help().name) return argc;
  words->assign(dashes + 1, argv + argc);
  return static_cast<int>(dashes - argv);
}

}  // namespace

void Parser::add(const Flag& flag, bool& isSet) {
  command_->add_flag(flag.names, isSet, inLines(flag.help, kHelpColumn));
}
void Parser::add(const Flag& flag, std::string& value) { addValue(*command_, flag, value); }

void Parser::addShellCommand(const Flag& flag, std::string& command) {
  // The shell would run the added words as a command of their own.
  addValue(*command_, flag, command)->check([](const std::string& given) {
    const size_t last = given.find_last_not_of(" \t\r\n");
    if (last == std::string::npos) return "the command is empty";
    return std::string_view(";&|").find(given[last]) != std::string::npos
               ? "the command must not end in ; & or |"
               : "";
  });
}

void Parser::add(const Flag& flag, std::vector<std::string>& values) {
  CLI::Option* option = addValue(*command_, flag, values);
  if (option->nonpositional()) option->allow_extra_args(false)->take_all();
}

void Parser::add(const Flag& flag, uint64_t& count, Bounds bounds) {
  addCount(*command_, flag, count, bounds);
}

void Parser::add(const Flag& flag, unsigned& count, Bounds bounds) {
  addCount(*command_, flag, count, bounds);
}

void Parser::addSeconds(const Flag& flag, double& seconds) {
  CLI::Option* option =
      addValue(*command_, flag, seconds)->check(within(0.01, 1e6, "a number from 0.01 to 1000000"));
  if (seconds > 0) option->capture_default_str();
}

void Parser::allowUnknownOptions() { command_->allow_extras(); }
std::vector<std::string> Parser::unknownOptions() const { return command_->remaining(); }

bool Parser::given(const std::string& name) const { return command_->count(name) > 0; }

void throwUsageError(const std::string& message) { throw CLI::ValidationError(message); }

const char* versionText() { return CLVERDICT_VERSION; }

int dispatch(const std::vector<std::unique_ptr<Command>>& commands, int argc, char** argv) {
  CLI::App app("Judges OpenCL drivers against what the specification allows.", "clverdict");
  app.set_version_flag("--version", "clverdict " CLVERDICT_VERSION);
  // A later option overrides an earlier one, such as that of a wrapper script.
  app.option_defaults()->take_last();
  app.require_subcommand(1);

  std::vector<Example> firstExamples;
  bool hasNoSandbox = false;
  for (const std::unique_ptr<Command>& command : commands) {
    const Help help = command->help();
    CLI::App* own = app.add_subcommand(help.name, inLines(help.summary, kHelpColumn));
    own->footer(linesOf(help.examples));
    // In the command's own help, the summary has the whole width.
    own->preparse_callback([own, summary = help.summary](size_t) { own->description(inLines(summary, 0)); });
    Parser parser(*own);
    command->declare(parser);
    parser.add({"--no-sandbox", "", "Let the compiler and the driver reach all of your files."},
               hasNoSandbox);
    firstExamples.push_back(help.examples.at(0));
    argc = setAsideWordsAfterOptions(*command, argc, argv);
  }
  app.footer(linesOf(firstExamples) + "\n\n" + inLines(kExitCodes, 0));
  // For scripts/manual. An option of no group is left out of --help.
  app.add_flag_callback("--describe",
                        [&] {
                          std::cout << descriptionOf(app, commands) << '\n';
                          throw CLI::Success();
                        })
      ->group("");

  try {
    app.parse(wordsFor(app, argc, argv));
    if (hasNoSandbox) process::liftSandboxes();
    for (const std::unique_ptr<Command>& command : commands) {
      CLI::App& own = *app.get_subcommand(command->help().name);
      if (own.parsed()) return command->execute(Parser(own));
    }
    throw CLI::RequiredError("A subcommand");
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? report::kExitClean : report::kExitTrouble;
  }
}

}  // namespace clv::cli
