// The reference, in a process that can be lost.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "runner/oracle/protocol.h"
#include "runner/process/child.h"

namespace clv::oracle {

// The reference threw, crashed, or passed its limit of time or memory. The next request starts afresh.
struct Failure : std::runtime_error {
  explicit Failure(const std::string& reason, std::string output = "")
      : std::runtime_error(reason), standardError(std::move(output)) {}
  std::string standardError;
};

class Oracle {
 public:
  std::string clangVersion();
  Reading read(const frontend::CompileRequest& source);
  // Compiles `source` unless it was the last one read.
  launch::Plan plan(const frontend::CompileRequest& source, const PlanRequest& request);
  // Likewise.
  std::vector<ir::Parameter> parameters(const frontend::CompileRequest& source, const std::string& kernel);

  frontend::Outline outline(const frontend::OutlineRequest& request);
  std::string rewrite(const frontend::RewriteRequest& request);

 private:
  Reply ask(const Request& request, const char* activity, double seconds);

  std::unique_ptr<process::Child> worker_;
  std::optional<frontend::CompileRequest> held_;  // what the worker has compiled
};

}  // namespace clv::oracle
