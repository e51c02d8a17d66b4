#include "reference/machine/machine.h"

#include <algorithm>

#include "reference/machine/arguments.h"
#include "reference/machine/launch_state.h"
#include "reference/machine/scheduler.h"

namespace clv::machine {
namespace {

constexpr int kMaxRuns = 6;

void addProgramVariables(LaunchState& state) {
  for (const ir::Variable& variable : state.program.variables) {
    ContentSource zeros;
    if (variable.space != ir::Space::Local)
      zeros = [](uint64_t, std::span<uint8_t> bytes) { std::fill(bytes.begin(), bytes.end(), 0); };
    Object object{.name = variable.name,
                  .space = variable.space,
                  .size = variable.size,
                  .alignment = variable.alignment,
                  .readOnly = variable.readOnly || variable.space == ir::Space::Constant,
                  .storage = Storage(zeros, variable.location)};
    object.seal(state.program.constBytes[variable.constBytes]);
    for (const ir::InitialValue& initial : variable.initial)
      object.storage.store(initial.offset, bytesOf(initial.type), initial.value);
    state.result.steps += variable.initial.size() / 4;
    const std::span<Object> earlier = state.invocation.earlierVariables;
    if (!earlier.empty() && variable.space == ir::Space::Global) {
      Object& before = earlier[state.memory.objectCount()];
      state.result.steps += inherit(before, 0, object);
      object.written = before.written;
    }
    state.memory.add(std::move(object));
  }
}

void run(LaunchState& state) {
  try {
    addProgramVariables(state);
    bindArguments(state);
    Scheduler(state).run();
  } catch (Finding& finding) {
    if (finding.problem == Problem::Race && state.atomics.mayHaveSynchronised()) {
      finding.problem = Problem::Undecided;
      finding.message += ", unless atomics order them";
    }
    state.result.finding = std::move(finding);
  }
}

// Which of several findings comes first hangs on the order of the work-items, so only one order is asked. A
// launch that exceeds a budget is not run again, so it may be undetermined where it is really undefined.
bool needsCaution(const LaunchState& state) {
  const std::optional<Finding>& finding = state.result.finding;
  if (state.memory.hasBrokenHint()) return true;
  if (finding && (finding->problem == Problem::OutOfSteps || finding->problem == Problem::OutOfMemory))
    return false;
  return state.hasUsedWarps && (finding || state.races.sameValueRace);
}

Execution collect(LaunchState& state) {
  state.result.dependsOnOrder = state.atomics.dependsOnOrder;
  state.result.sameValueRace = std::move(state.races.sameValueRace);
  state.result.localFenceRace = std::move(state.races.localFenceRace);
  for (ir::ObjectId id = 0; id < state.objectOfArgument(0); ++id) {
    Object& object = state.memory.object(id);
    state.result.changesProgramVariables |= object.space == ir::Space::Global && object.written;
    state.result.variables.push_back(std::move(object));
  }
  if (state.pointers.size() == state.kernel.kernel.parameters.size())
    state.result.memory = collectMemory(state);
  return std::move(state.result);
}

}  // namespace

Execution execute(const PreparedKernel& kernel, const Invocation& invocation) {
  Hindsight hindsight;
  uint64_t earlierSteps = 0;
  for (int attempt = 1;; ++attempt) {
    LaunchState state(kernel, invocation, hindsight);
    run(state);
    if (needsCaution(state)) {
      hindsight = {.isCautious = true};
      earlierSteps = 0;
      attempt = 0;
      continue;
    }
    if (!state.result.finding && (state.atomics.needsAnotherRun() || state.choices.needsAnotherRun())) {
      earlierSteps += state.result.steps;
      if (attempt < kMaxRuns) continue;
      state.result.finding = {.problem = Problem::Undecided,
                              .message = "the order of atomics decides where further atomics meet",
                              .function = kernel.kernel.function};
    }
    state.result.steps += earlierSteps;
    return collect(state);
  }
}

}  // namespace clv::machine
