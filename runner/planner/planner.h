// The reference, in a process that can be lost.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>

#include "runner/base/process/child.h"
#include "runner/planner/cache.h"
#include "runner/planner/protocol.h"

namespace clv::planner {

constexpr const char* kWorkerName = "clverdict-reference";

// The reference threw, crashed, or passed its limit of time or memory. The next request starts afresh.
struct Failure : std::runtime_error {
  explicit Failure(const std::string& reason, std::string output = "")
      : std::runtime_error(reason), standardError(std::move(output)) {}
  std::string standardError;
};

// The worker starts at the first request that the cache cannot answer.
class Planner {
 public:
  Planner() = default;
  explicit Planner(std::shared_ptr<Cache> cache) : cache_(std::move(cache)) {}

  const std::shared_ptr<Cache>& cache() const { return cache_; }
  Reply version();
  std::string clangVersion() { return version().clangVersion; }
  Reading read(const frontend::CompileRequest& source);
  // Compiles `source` unless it was the last one read.
  Plan plan(const frontend::CompileRequest& source, const PlanRequest& request);
  // Likewise: the whole of a trial that a plan for this request has deferred.
  PlannedTrial complete(const frontend::CompileRequest& source, PlanRequest request,
                        const PlannedTrial& deferred);
  // Likewise.
  std::vector<ir::Parameter> parameters(const frontend::CompileRequest& source, const std::string& kernel);
  // Likewise, as search::stagePlan() and search::growPlan(). These plans are too large for the cache.
  Plan stage(const frontend::CompileRequest& source, const PlanRequest& request);
  Plan grow(const frontend::CompileRequest& source, const GrowRequest& request);
  // Likewise. Throws the Failure that plan() would for specs that do not fit, and runs nothing.
  void check(const frontend::CompileRequest& source, const PlanRequest& request);
  // Sets the worker to a plan that is likely to be asked for next, and returns at once. Throws no Failure.
  void foresee(const frontend::CompileRequest& source, const PlanRequest& request);

  frontend::Outline outline(const frontend::OutlineRequest& request);
  std::string rewrite(const frontend::RewriteRequest& request);
  frontend::TraitsByKernel survey(const frontend::SurveyRequest& request);

  // Before the first request: files and folders that the worker will need, whatever the source.
  void allowReading(std::vector<std::string> paths) { alwaysReadable_ = std::move(paths); }
  // A worker that is lost on the way is the translation's problem, and no Failure.
  Translation translate(const SpirvRequest& request);
  Translation translate(const BitcodeRequest& request);

 private:
  struct Source {
    frontend::CompileRequest request;
    Cache::Key key;
  };

  Reading compile(const frontend::CompileRequest& source);
  void confineFor(const frontend::CompileRequest& source);
  // With the files that the specs name.
  void hold(const frontend::CompileRequest& source, const std::vector<LaunchSpec>& specs = {});
  // Only with a cache.
  const Cache::Key& keyOf(const frontend::CompileRequest& source);
  Plan awaitPlan();
  void dropForeseen();
  Translation translation(const Request& request);

  Reply ask(const Request& request, const char* activity, double seconds);
  void send(const std::string& request);
  process::Exchange await(const char* activity, double seconds);

  std::shared_ptr<Cache> cache_;
  std::unique_ptr<process::Child> worker_;
  std::vector<std::string> alwaysReadable_;
  std::vector<std::string> readable_;  // to the worker
  bool workerSuitsCache_ = false;      // it may have been built anew since the cache was opened
  std::optional<Source> held_;         // what the worker has compiled
  std::set<std::string> heldFiles_;    // the data that it has been given
  std::optional<Source> recalled_;     // the last one whose reading came from the cache
  std::optional<std::string> busy_;    // the request for a plan of `held_` that the worker has not answered
};

}  // namespace clv::planner
