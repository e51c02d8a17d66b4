#include "runner/oracle/oracle.h"

#include "runner/process/wire.h"

namespace clv::oracle {
namespace {

// Safety nets only: the search's own budgets count steps, and end far sooner.
constexpr double kCompileSeconds = 30, kSearchSeconds = 300, kBlockedSeconds = 30;
constexpr uint64_t kResidentBytes = uint64_t{4} << 30;

bool same(const frontend::CompileRequest& a, const frontend::CompileRequest& b) {
  return a.path == b.path && a.source == b.source && a.options == b.options && a.profile == b.profile &&
         a.deviceMacros == b.deviceMacros;
}

}  // namespace

std::string Oracle::clangVersion() { return ask(VersionRequest{}, "starting", kCompileSeconds).clangVersion; }

Reading Oracle::read(const frontend::CompileRequest& source) {
  held_.reset();
  Reading reading = ask(source, "compiling", kCompileSeconds).reading;
  held_ = source;
  return reading;
}

launch::Plan Oracle::plan(const frontend::CompileRequest& source, const PlanRequest& request) {
  if (!held_ || !same(*held_, source)) read(source);
  return ask(request, "finding a launch", kSearchSeconds).plan;
}

std::vector<ir::Parameter> Oracle::parameters(const frontend::CompileRequest& source,
                                              const std::string& kernel) {
  if (!held_ || !same(*held_, source)) read(source);
  return ask(ParametersRequest{kernel}, "describing a kernel", kCompileSeconds).parameters;
}

frontend::Outline Oracle::outline(const frontend::OutlineRequest& request) {
  return ask(request, "looking for cuts", kCompileSeconds).outline;
}

std::string Oracle::rewrite(const frontend::RewriteRequest& request) {
  return ask(request, "rewriting a source", kCompileSeconds).rewritten;
}

Reply Oracle::ask(const Request& request, const char* activity, double seconds) {
  if (!worker_) {
    worker_ = std::make_unique<process::Child>(process::siblingExecutable("clverdict-reference"),
                                               process::Environment{});
  }
  process::Exchange exchange = worker_->exchange(
      process::encode(request),
      {.cpuSeconds = seconds, .blockedSeconds = kBlockedSeconds, .residentBytes = kResidentBytes});
  if (exchange.end != process::Exchange::End::Replied) {
    worker_.reset();
    held_.reset();
    const char* what = exchange.end == process::Exchange::End::Died ? "crashed with " : "was stopped after ";
    throw Failure("the reference " + (what + exchange.how) + " while " + activity,
                  std::move(exchange.standardError));
  }
  auto reply = process::decode<Reply>(exchange.reply);
  if (!reply.error.empty()) throw Failure(reply.error, std::move(exchange.standardError));
  return reply;
}

}  // namespace clv::oracle
