#include "runner/planner/planner.h"

#include <algorithm>
#include <utility>

#include "runner/base/digest.h"
#include "runner/base/process/wire.h"

namespace clv::planner {
namespace {

// Safety nets only: the search's own budgets count steps, and end far sooner.
constexpr double kCompileSeconds = 30, kSearchSeconds = 300, kBlockedSeconds = 30;
constexpr uint64_t kResidentBytes = uint64_t{4} << 30;

Reply replyIn(const process::Exchange& exchange) {
  auto reply = process::decode<Reply>(exchange.reply);
  if (!reply.error.empty()) throw Failure(reply.error, exchange.standardError);
  return reply;
}

// A directive may be a stranger's. As it must name the hash of the bytes, it can bring to light no file that
// its author has not seen. The name also keeps the cache's keys true.
std::string readDataFile(const std::string& path) {
  constexpr uint64_t kMostBytes = uint64_t{1} << 30;
  std::optional<std::string> bytes = readRegularFile(path, kMostBytes);
  if (!bytes || !path.ends_with("/" + hashOf(*bytes)))
    throw Failure("the recorded data " + path +
                  " is missing, unreadable or changed; has its recording moved?");
  return std::move(*bytes);
}

}  // namespace

Reply Planner::version() {
  return cache_ ? cache_->version() : ask(VersionRequest{}, "starting", kCompileSeconds);
}

Reading Planner::read(const frontend::CompileRequest& source) {
  recalled_.reset();
  if (cache_) {
    Cache::Key key = cache_->keyOf(source);
    if (std::optional<Reading> known = cache_->findReading(key)) {
      recalled_ = {source, std::move(key)};
      return std::move(*known);
    }
  }
  return compile(source);
}

Reading Planner::compile(const frontend::CompileRequest& source) {
  dropForeseen();
  held_.reset();
  confineFor(source);
  Reply reply = ask(source, "compiling", kCompileSeconds);
  held_ = {source};
  if (workerSuitsCache_) {
    held_->key = cache_->keyOf(source);
    cache_->keepReading(held_->key, reply);
  }
  return std::move(reply.reading);
}

void Planner::hold(const frontend::CompileRequest& source, const std::vector<LaunchSpec>& specs) {
  dropForeseen();
  if (!held_ || held_->request != source) compile(source);
  std::set<std::string> files = dataFilesOf(specs);
  if (std::ranges::includes(heldFiles_, files)) return;
  DataRequest data;
  for (const std::string& path : files) data.files[path] = readDataFile(path);
  ask(std::move(data), "taking data", kCompileSeconds);
  heldFiles_ = std::move(files);
}

const Cache::Key& Planner::keyOf(const frontend::CompileRequest& source) {
  if (recalled_ && recalled_->request == source) return recalled_->key;
  if (held_ && held_->request == source) return held_->key;
  read(source);
  return recalled_ ? recalled_->key : held_->key;
}

Plan Planner::plan(const frontend::CompileRequest& source, const PlanRequest& request) {
  std::string encoded = process::encode(Request(request));
  if (busy_ == encoded && held_->request == source) return awaitPlan();
  if (cache_) {
    if (std::optional<Plan> known = cache_->findPlan(keyOf(source), encoded)) return std::move(*known);
  }
  hold(source, request.specs);
  send(encoded);
  busy_ = std::move(encoded);
  return awaitPlan();
}

PlannedTrial Planner::complete(const frontend::CompileRequest& source, PlanRequest request,
                               const PlannedTrial& deferred) {
  request.specs = {deferred.spec};
  Plan alone = plan(source, request);
  if (alone.trials.size() != 1) throw Failure("the reference could not repeat a launch: " + alone.reason);
  return std::move(alone.trials.front());
}

void Planner::foresee(const frontend::CompileRequest& source, const PlanRequest& request) {
  std::string encoded = process::encode(Request(request));
  if (busy_ == encoded && held_->request == source) return;
  try {
    if (cache_ && cache_->hasPlan(keyOf(source), encoded)) return;
    hold(source, request.specs);
    send(encoded);
    busy_ = std::move(encoded);
  } catch (const Failure&) {
    // plan() will meet it again.
  }
}

Plan Planner::awaitPlan() {
  const std::string request = *std::exchange(busy_, std::nullopt);
  const process::Exchange exchange = await("finding a launch", kSearchSeconds);
  Reply reply = replyIn(exchange);
  if (workerSuitsCache_) cache_->keepPlan(held_->key, request, reply, exchange.reply);
  return std::move(reply.plan);
}

void Planner::dropForeseen() {
  try {
    if (busy_) awaitPlan();
  } catch (const Failure&) {
    // Nobody has asked for that plan.
  }
}

std::vector<ir::Parameter> Planner::parameters(const frontend::CompileRequest& source,
                                               const std::string& kernel) {
  hold(source);
  return ask(ParametersRequest{kernel}, "describing a kernel", kCompileSeconds).parameters;
}

Plan Planner::stage(const frontend::CompileRequest& source, const PlanRequest& request) {
  hold(source, request.specs);
  return ask(StageRequest{request}, "filling buffers", kSearchSeconds).plan;
}

Plan Planner::grow(const frontend::CompileRequest& source, const GrowRequest& request) {
  hold(source, request.plan.specs);
  return ask(request, "growing a launch", kSearchSeconds).plan;
}

void Planner::check(const frontend::CompileRequest& source, const PlanRequest& request) {
  hold(source, request.specs);
  ask(CheckRequest{request}, "checking directives", kSearchSeconds);
}

frontend::Outline Planner::outline(const frontend::OutlineRequest& request) {
  confineFor(request.source);
  return ask(request, "looking for cuts", kCompileSeconds).outline;
}

std::string Planner::rewrite(const frontend::RewriteRequest& request) {
  confineFor(request.source);
  return ask(request, "rewriting a source", kCompileSeconds).rewritten;
}

frontend::TraitsByKernel Planner::survey(const frontend::SurveyRequest& request) {
  return ask(request, "surveying a source", kCompileSeconds).traits;
}

Translation Planner::translate(const SpirvRequest& request) {
  confineFor(request.source);
  return translation(request);
}

Translation Planner::translate(const BitcodeRequest& request) { return translation(request); }

Translation Planner::translation(const Request& request) {
  try {
    return ask(request, "translating", kCompileSeconds).translation;
  } catch (const Failure& failure) {
    if (worker_) throw;
    return {.problem = "Clang or the SPIR-V translator breaks down on it",
            .log = failure.what() + ("\n" + failure.standardError)};
  }
}

// A sandbox cannot be widened, so another rule needs another worker.
void Planner::confineFor(const frontend::CompileRequest& source) {
  if (source.source.find("include") == std::string::npos) return;
  std::vector<std::string> folders = source.includeRule.headerFolders;
  if (folders != IncludeRule().headerFolders)
    folders.insert(folders.end(), source.includeRule.folders.begin(), source.includeRule.folders.end());
  if (folders == readable_) return;
  dropForeseen();
  worker_.reset();
  held_.reset();
  readable_ = std::move(folders);
}

Reply Planner::ask(const Request& request, const char* activity, double seconds) {
  dropForeseen();
  send(process::encode(request));
  return replyIn(await(activity, seconds));
}

void Planner::send(const std::string& request) {
  if (!worker_) {
    heldFiles_.clear();
    process::Sandbox sandbox{.readable = readable_};
    sandbox.readable.emplace_back("/proc");
    sandbox.readable.insert(sandbox.readable.end(), alwaysReadable_.begin(), alwaysReadable_.end());
    worker_ = std::make_unique<process::Child>(process::siblingExecutable(kWorkerName),
                                               process::allocatorSettings(), sandbox);
    workerSuitsCache_ =
        cache_ && ask(VersionRequest{}, "starting", kCompileSeconds).build == cache_->version().build;
  }
  worker_->send(request);
}

process::Exchange Planner::await(const char* activity, double seconds) {
  process::Exchange exchange = worker_->await(
      {.cpuSeconds = seconds, .blockedSeconds = kBlockedSeconds, .residentBytes = kResidentBytes});
  if (exchange.replied()) return exchange;
  worker_.reset();
  held_.reset();
  const std::string what = exchange.death ? "crashed with " + describe(*exchange.death)
                                          : "was stopped after " + describe(*exchange.overrun);
  throw Failure("the reference " + what + " while " + activity, std::move(exchange.standardError));
}

}  // namespace clv::planner
