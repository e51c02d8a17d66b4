#include "runner/cli/description.h"

#include <CLI/App.hpp>

#include "runner/base/json.h"

namespace clv::cli {
namespace {

Json describeOption(const CLI::Option& option) {
  std::vector<std::string> names;
  for (const std::string& name : option.get_snames()) names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) names.push_back("--" + name);
  if (names.empty()) names.push_back(option.get_name());
  const bool takesValue = option.nonpositional() && option.get_items_expected_max() > 0;
  return {{"names", names},
          {"value", takesValue ? option.get_type_name() : ""},
          {"help", option.get_description()},
          {"default", takesValue ? option.get_default_str() : ""},
          {"required", option.get_required()},
          {"repeats", option.get_expected_max() > 1}};
}

Json describeCommand(const CLI::App& app, const Help& help) {
  const CLI::App& command = *app.get_subcommand(help.name);
  Json options = Json::array(), examples = Json::array();
  for (const CLI::Option* option : command.get_options()) {
    if (option != command.get_help_ptr()) options.push_back(describeOption(*option));
  }
  for (const Example& example : help.examples)
    examples.push_back({{"command", example.command}, {"purpose", example.purpose}});
  return {{"name", help.name}, {"summary", help.summary}, {"options", options}, {"examples", examples}};
}

}  // namespace

std::string descriptionOf(const CLI::App& app, const std::vector<std::unique_ptr<Command>>& commands) {
  Json described = Json::array();
  for (const std::unique_ptr<Command>& command : commands)
    described.push_back(describeCommand(app, command->help()));
  return jsonText(described, 2);
}

}  // namespace clv::cli
