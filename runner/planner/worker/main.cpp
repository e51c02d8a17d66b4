// clverdict-reference: the process that holds Clang and the launch search.
#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "reference/search/shortage.h"
#include "reference/search/spec_check.h"
#include "reference/search/timed_plans.h"
#include "runner/base/process/serve.h"
#include "runner/base/process/wire.h"
#include "runner/model/inputs_hash.h"
#include "runner/planner/protocol.h"
#include "runner/planner/worker/translation.h"

namespace clv::planner {
namespace {

// Those with an error bound are approximated by long code; the others are an instruction or a few.
uint64_t copiesOfLongCode(const ir::BuiltinCall& call) {
  const builtins::Builtin& builtin = builtins::declarationOf(*call.builtin, call.signature);
  if (builtin.section != builtins::Section::Math) return 0;
  // It is two functions, and rusticl needs over half a minute for 16 lanes of it.
  if (builtin.name == "sincos") return 4;
  return builtin.floatUlps ? 1 : 0;
}

// How many copies of such code a function holds once its calls are inlined and its vectors taken apart.
uint64_t mathLanesOf(const ir::Program& program, uint32_t index, std::map<uint32_t, uint64_t>& known) {
  constexpr uint64_t kMost = 1 << 20;  // nested calls multiply
  if (const auto found = known.find(index); found != known.end()) return found->second;
  uint64_t lanes = 0;
  for (const ir::Instruction& instruction : program.functions[index].code) {
    if (instruction.op == ir::Op::Call) lanes += mathLanesOf(program, instruction.detail, known);
    if (instruction.op == ir::Op::Builtin)
      lanes += instruction.type.lanes * copiesOfLongCode(program.builtinCalls[instruction.detail]);
  }
  return known[index] = std::min(lanes, kMost);
}

Plan withInputsHash(Plan plan) {
  Digest inputs;
  for (const PlannedTrial& planned : plan.trials) addInputs(inputs, planned.trial);
  if (!plan.trials.empty()) plan.inputsHash = inputs.take();
  return plan;
}

class Worker {
 public:
  Reply answer(Request request) {
    Reply reply;
    try {
      std::visit([&](auto& specific) { handle(specific, reply); }, request);
    } catch (const std::invalid_argument& error) {
      reply.error = std::string("bad option or directive: ") + error.what();
    } catch (const std::exception& error) {
      reply.error = std::string("the reference failed: ") + error.what();
    }
    return reply;
  }

 private:
  static void handle(const VersionRequest& /*request*/, Reply& reply) {
    reply.clangVersion = frontend::clangVersion();
    LoadedCode code = loadedCode();
    reply.build = std::move(code.identity);
    reply.files = std::move(code.stamps);
  }

  void handle(const frontend::CompileRequest& request, Reply& reply) {
    const int64_t start = fileTimeNow();
    frontend::Compilation compilation = frontend::compile(request);
    reply.files = steadyStatesOf(compilation.lookups, start);
    program_ = std::move(compilation.program);
    source_ = request;
    Reading& reading = reply.reading;
    reading.facts = std::move(compilation.facts);
    reading.lookups = std::move(compilation.lookups);
    reading.floats = program_.floats;
    reading.excessiveMemory = search::findExcess(program_, request.profile);
    for (const ir::Function& function : program_.functions) reading.instructions += function.code.size();
    for (const ir::Variable& variable : program_.variables)
      reading.hasLocalVariables |= variable.space == ir::Space::Local;
    std::map<uint32_t, uint64_t> mathLanes;
    for (const ir::Kernel& kernel : program_.kernels) {
      const uint64_t lanes = mathLanesOf(program_, kernel.function, mathLanes);
      reading.squaredMathLanes += lanes * lanes;
      if (const auto& size = kernel.requiredGroupSize) reading.requiredGroupSizes.push_back((*size)[0]);
    }
  }

  const ir::Kernel& kernelNamed(const std::string& name) const {
    const auto kernel = std::find_if(program_.kernels.begin(), program_.kernels.end(),
                                     [&](const ir::Kernel& each) { return each.name == name; });
    if (kernel == program_.kernels.end()) throw std::invalid_argument("no kernel is named " + name);
    return *kernel;
  }

  search::SearchRequest searchFor(const PlanRequest& request) {
    program_.floats.waivers = request.waivers;
    const std::set<std::string> steps = kernelsOfSteps(request.specs);
    return {program_,
            kernelNamed(steps.empty() ? request.kernel : *steps.begin()),
            source_.profile,
            request.limits,
            request.seed,
            request.specs,
            source_.path,
            source_.source,
            request.fixedSteps,
            request.variesSpecs,
            request.asksOriginOf,
            {},
            request.maySample,
            &data_};
  }

  void handle(const PlanRequest& request, Reply& reply) {
    search::SearchRequest search = searchFor(request);
    Digest inputs;
    uint64_t bytes = 0;
    search.onTrial = [&](PlannedTrial& planned) {
      addInputs(inputs, planned.trial);
      if (bytes > request.mostBytes)
        planned = {.spec = std::move(planned.spec),
                   .steps = planned.steps,
                   .isDeferred = true,
                   .isAdded = planned.isAdded};
      for (const MemoryObject& object : planned.trial.memory) bytes += object.contents.size();
    };
    reply.plan = search::findPlan(search);
    if (bytes > kBytesInHand) malloc_trim(0);  // the machine's memory, before the plan is copied
    if (!reply.plan.trials.empty()) reply.plan.inputsHash = inputs.take();
  }

  void handle(const StageRequest& request, Reply& reply) {
    reply.plan = withInputsHash(search::stagePlan(searchFor(request.plan)));
  }

  void handle(const GrowRequest& request, Reply& reply) {
    reply.plan =
        withInputsHash(search::growPlan(searchFor(request.plan), {.lengthensLoops = request.lengthensLoops}));
  }

  void handle(DataRequest& request, Reply& /*reply*/) { data_ = std::move(request.files); }

  void handle(const CheckRequest& request, Reply& /*reply*/) { search::checkSpecs(searchFor(request.plan)); }

  void handle(const ParametersRequest& request, Reply& reply) const {
    reply.parameters = kernelNamed(request.kernel).parameters;
  }

  static void handle(const frontend::OutlineRequest& request, Reply& reply) {
    reply.outline = frontend::outline(request);
  }

  static void handle(const frontend::RewriteRequest& request, Reply& reply) {
    reply.rewritten = frontend::rewrite(request);
  }

  static void handle(const frontend::SurveyRequest& request, Reply& reply) {
    reply.traits = frontend::survey(request);
  }

  static void handle(const SpirvRequest& request, Reply& reply) {
    reply.translation = translateToSpirv(request);
  }

  static void handle(const BitcodeRequest& request, Reply& reply) {
    reply.translation = translateToBitcode(request);
  }

  ir::Program program_;
  frontend::CompileRequest source_;
  DataFiles data_;
};

// Clang recurses on long expressions. Linux leaves at least 128 MiB for the stack to grow into.
void enlargeStack() {
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  stack.rlim_cur = std::min<rlim_t>(stack.rlim_max, 100 << 20);
  setrlimit(RLIMIT_STACK, &stack);
}

}  // namespace
}  // namespace clv::planner

int main() {
  using namespace clv;
  planner::enlargeStack();
  planner::Worker worker;
  process::serve([&](const std::string& request) {
    return process::encode(worker.answer(process::decode<planner::Request>(request)));
  });
}
