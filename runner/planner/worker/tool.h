// Runs another program as a filter. It shares the worker's sandbox, and ends with the worker.
#pragma once

#include <string>
#include <vector>

namespace clv::planner {

struct ToolOutput {
  bool succeeded = false;
  std::string bytes, log;  // its standard output and its standard error
};

// Throws std::system_error if it cannot be started.
ToolOutput runTool(std::vector<std::string> command, const std::string& input);

}  // namespace clv::planner
