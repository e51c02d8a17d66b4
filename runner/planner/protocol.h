// What the runner asks of the process that holds Clang and the launch search, and what comes back.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "reference/frontend/compile.h"
#include "reference/frontend/outline.h"
#include "reference/frontend/survey.h"
#include "reference/search/search.h"
#include "runner/planner/file_states.h"
#include "runner/planner/spirv_tools.h"

namespace clv::planner {

// What the runner needs to know of a compiled source; the program itself stays in the worker.
struct Reading {
  frontend::SourceFacts facts;
  uint64_t instructions = 0;      // a measure for time limits
  uint64_t squaredMathLanes = 0;  // another: the sum, over the kernels, of their inlined math lanes squared
  std::vector<uint64_t> requiredGroupSizes;  // of the kernels that have one
  std::string excessiveMemory;               // why a driver may lack the resources to build it, or empty
  FloatMode floats;                          // the device's, with the build options applied
  bool hasLocalVariables = false;
  frontend::Lookups lookups;
};

struct VersionRequest {};

// For the source that was compiled last.
struct PlanRequest {
  std::string kernel;
  KernelLimits limits;
  uint64_t seed = 0;
  std::vector<LaunchSpec> specs;
  uint64_t fixedSteps = search::kFixedSteps;
  uint64_t mostBytes = UINT64_MAX;  // of memory objects, after which further trials are deferred
  Waivers waivers;
  bool variesSpecs = false;  // as in search::SearchRequest
  std::optional<TrialPlace> asksOriginOf;
  bool maySample = false;  // likewise
};

// For PlanRequest::mostBytes.
constexpr uint64_t kBytesInHand = 16 << 20;

// For the source that was compiled last.
struct ParametersRequest {
  std::string kernel;
};

// Likewise, for search::stagePlan() and search::growPlan().
struct StageRequest {
  PlanRequest plan;
};
struct GrowRequest {
  PlanRequest plan;
  bool lengthensLoops = true;
};

// Likewise, for search::checkSpecs().
struct CheckRequest {
  PlanRequest plan;
};

// For the specs of the requests that follow. The worker may open no such file itself.
struct DataRequest {
  DataFiles files;
};

// For a source that is valid in this version of OpenCL C.
struct SpirvRequest {
  frontend::CompileRequest source;
  int languageVersion = 120;
  std::set<int> spirvVersions;  // that the device takes; at least one
  SpirvTools tools;
};

// The way back, for CompileRequest::bitcode.
struct BitcodeRequest {
  std::string module;
  int languageVersion = 120;
  SpirvTools tools;
};

// The answer to either. It has one of the first three.
struct Translation {
  std::string bytes;
  std::string lack;     // what the module needs, and the device does not claim
  std::string problem;  // of our tools
  std::string log;      // theirs, on that problem
};

using Request =
    std::variant<VersionRequest, frontend::CompileRequest, PlanRequest, ParametersRequest,
                 frontend::OutlineRequest, frontend::RewriteRequest, StageRequest, GrowRequest,
                 frontend::SurveyRequest, CheckRequest, DataRequest, SpirvRequest, BitcodeRequest>;

struct Reply {
  std::string error;
  std::string clangVersion;
  Reading reading;
  Plan plan;
  std::vector<ir::Parameter> parameters;
  frontend::Outline outline;
  std::string rewritten;
  frontend::TraitsByKernel traits;
  Translation translation;
  // For the cache.
  std::string build;                // with the version
  std::optional<FileStates> files;  // on which the version or the reading depends, if they held still
};

}  // namespace clv::planner
