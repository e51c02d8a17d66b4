#include "reference/machine/machine.h"

#include <algorithm>

#include "reference/machine/launch_state.h"
#include "reference/machine/scheduler.h"

namespace clv::machine {
namespace {

constexpr int kMaxRuns = 6;

// No compiler fuses or regroups across launches, and a buffer may have moved in between.
Lane atRest(Lane lane) {
  if (lane.kind == Kind::Pointer) return Lane::unknown(Cause::Address);
  if (lane.isExact()) return Lane::exact(lane.bits);
  lane.flags &= ~(Lane::kProduct | Lane::kRegroupable);
  return lane;
}

void inherit(LaunchState& state, Object& earlier, Object& object) {
  if (!earlier.written) return;
  object.written = true;
  earlier.storage.forEachWritten([&](uint64_t offset, const Piece& piece) {
    object.storage.store(offset, piece.bytes, atRest(piece.lane));
    ++state.result.steps;
  });
}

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
    for (const ir::InitialValue& initial : variable.initial)
      object.storage.store(initial.offset, bytesOf(initial.type), initial.value);
    state.result.steps += variable.initial.size() / 4;
    const std::span<Object> earlier = state.invocation.earlierVariables;
    if (!earlier.empty() && variable.space == ir::Space::Global)
      inherit(state, earlier[state.memory.objectCount()], object);
    state.memory.add(std::move(object));
  }
}

void addArguments(LaunchState& state) {
  const std::vector<ir::Parameter>& parameters = state.kernel.kernel.parameters;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const ir::Parameter& parameter = parameters[i];
    const Argument& argument = state.invocation.arguments[i];
    if (parameter.kind == ir::ParameterKind::Unsupported)
      stop(Problem::Unsupported, "an argument of type " + parameter.layout.typeName);
    Object object{.name = parameter.name, .argument = i};
    if (parameter.kind == ir::ParameterKind::Image) {
      object.space = ir::Space::Global;
      object.readOnly = parameter.imageAccess == ir::ImageAccess::Read;
      object.image = argument.image;
    } else if (parameter.kind == ir::ParameterKind::Buffer) {
      object.space = parameter.space;
      object.readOnly = parameter.space == ir::Space::Constant;
    }
    // A local argument is promised no more than the alignment of its type.
    const bool isLocal = object.space == ir::Space::Local;
    object.alignment = isLocal ? parameter.layout.alignment : state.invocation.bufferAlignment;
    object.size = argument.size;
    object.storage = Storage(isLocal ? nullptr : argument.contents, 0);
    if (argument.earlier != nullptr) inherit(state, *argument.earlier, object);
    state.memory.add(std::move(object));
  }
}

void run(LaunchState& state) {
  try {
    addProgramVariables(state);
    addArguments(state);
    Scheduler(state).run();
  } catch (Finding& finding) {
    if (finding.problem == Problem::Race && state.atomics.mayHaveSynchronised()) {
      finding.problem = Problem::Undecided;
      finding.message += ", unless atomics order them";
    }
    state.result.finding = std::move(finding);
  }
}

Execution collect(LaunchState& state) {
  for (ir::ObjectId id = 0; id < state.memory.objectCount(); ++id) {
    Object& object = state.memory.object(id);
    if (id < state.objectOfArgument(0)) {
      state.result.changesProgramVariables |= object.space == ir::Space::Global && object.written;
      state.result.variables.push_back(std::move(object));
    } else if (id < state.objectOfArgument(state.invocation.arguments.size())) {
      state.result.arguments.push_back(std::move(object));
    }
  }
  return std::move(state.result);
}

}  // namespace

Execution execute(const PreparedKernel& kernel, const Invocation& invocation) {
  std::set<Place> contended;
  uint64_t earlierSteps = 0;
  for (int attempt = 1;; ++attempt) {
    LaunchState state(kernel, invocation, contended);
    run(state);
    if (!state.result.finding && state.atomics.needsAnotherRun()) {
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
