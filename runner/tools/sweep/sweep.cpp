// The driver writes to buffers in memory that it shares with the runner, and works on the next launch while
// threads check the last two. Outputs start as a large negative number, so a missing store is a violation
// unless that very number is right.
//
// For all floats, the kernel adds its id to a first input that it reads from a buffer, so the compiler knows
// nothing of the argument. The host judges by its own count. A wrong sum therefore gives violations, and
// could hide a fault only by being wrong just there, in a way that gives an allowed result.
#include "runner/tools/sweep/sweep.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <variant>

#include "runner/base/clock.h"
#include "runner/base/digest.h"
#include "runner/base/process/interrupt.h"
#include "runner/base/process/shared_memory.h"
#include "runner/tools/sweep/checker_pool.h"
#include "runner/tools/sweep/figures.h"
#include "runner/tools/sweep/kernels.h"

namespace clv::sweep {
namespace {

// A sweep has no `warn`, so it holds a driver only to the rules that bind.
FloatMode withWaivers(FloatMode mode) {
  mode.waivers = Waivers::all();
  return mode;
}

using Region = device::BatchRequest::Region;

// Values in a launch. On a CPU the slots should stay in the cache; a GPU wants long transfers.
constexpr uint64_t kFloatsOnCpu = 1 << 20, kFloatsOnGpu = 1 << 22, kOtherValues = 1 << 16;
constexpr uint64_t kAlignment = 64 << 10;
// A large negative number in every type. A NaN would pass for the right result of half of log's inputs.
constexpr uint64_t kFiller = 0xf1a7'f1a7'f1a7'f1a7;

uint64_t valuesPerLaunch(const Inputs& inputs, const Device& device) {
  if (!inputs.areAllFloats()) return kOtherValues;
  return device.description.type == "CPU" ? kFloatsOnCpu : kFloatsOnGpu;
}

class Sweep {
 public:
  Sweep(const std::string& builtin, session::Session& session, const Settings& settings)
      : subject_(builtin, settings.type, withWaivers(session.target().profile().floats)),
        inputs_(subject_, settings.seed, settings.samples),
        schedule_(inputs_, settings.type.lanes, valuesPerLaunch(inputs_, session.target().device())),
        profile_(session.target().profile()),
        session_(session),
        settings_(settings) {}

  Outcome run() {
    for (const std::string& feature : featuresFor(settings_.type.scalar)) {
      if (!profile_.has(feature)) return {Verdict::Skip, Lack{feature}};
    }
    std::optional<Outcome> first;
    return session_.confirm([&](double patience) {
      if (first && first->isFault() && violationComesBack(patience)) return *first;
      first = attempt(patience);
      return *first;
    });
  }

  // Makes the record an ordinary case too, with the calls that went wrong.
  void describe(Record& record) const {
    const Scalar type = settings_.type.scalar;
    record.program = std::make_shared<Program>(Program{.path = record.result.id,
                                                       .source = plainKernel(subject_),
                                                       .features = featuresFor(type),
                                                       .generated = true});
    Outcome& outcome = record.result.outcome;
    if (outcome.verdict == Verdict::Fail && outcome.sweep) {
      record.specs = {*outcome.details.launch};
    } else {
      // No replay has these inputs, so none can claim that they pass.
      outcome.trace.inputsHash = hashOf(record.result.id + " " + std::to_string(inputs_.count()));
    }
  }

 private:
  Outcome attempt(double patience) {
    const Counts counts = launch(0, schedule_.batches(), patience);
    Outcome outcome = outcomeOf(subject_, inputs_, counts);
    outcome.measures->workItems = schedule_.workItems();
    outcome.trace.built = true;
    if (counts.examples.empty()) return outcome;
    firstViolation_ = counts.examples.begin()->input;
    std::vector<std::vector<Arguments>> calls;
    if (counts[Assessment::Kind::Beyond] > 0) calls.push_back(callWith(counts.worst.input));
    for (const Observation& example : counts.examples) {
      std::vector<Arguments> call = callWith(example.input);
      if (std::find(calls.begin(), calls.end(), call) == calls.end()) calls.push_back(std::move(call));
    }
    outcome.details.launch = plainLaunch(subject_, calls);
    return outcome;
  }

  // One launch is enough to show that.
  bool violationComesBack(double patience) {
    const uint64_t batch = schedule_.batchOf(firstViolation_);
    return launch(batch, batch + 1, patience).violations() > 0;
  }

  std::vector<Arguments> callWith(uint64_t input) const {
    const uint64_t batch = schedule_.batchOf(input);
    std::vector<Arguments> lanes(settings_.type.lanes);
    for (unsigned lane = 0; lane < lanes.size(); ++lane)
      lanes[lane] = inputs_.at(schedule_.stripOf(batch, lane).first + input % schedule_.workItems());
    return lanes;
  }

  // It is ours and standard, so the reference has nothing to say about it.
  session::PreparedProgram program() const {
    session::PreparedProgram prepared{.request = {.source = sweepKernel(subject_, inputs_)}};
    if (profile_.languageVersions.contains(120)) prepared.reading.facts.driverOptions = {"-cl-std=CL1.2"};
    return prepared;
  }

  // A request for each slot, and the bytes that they take together.
  uint64_t layOut(std::array<device::BatchRequest, kSlots>& slots) const {
    uint64_t end = 0;
    const auto reserve = [&](Scalar type, uint64_t perLane) {
      const Region region{end, bytesOf(type) * perLane * settings_.type.lanes};
      end += (region.bytes + kAlignment - 1) / kAlignment * kAlignment;
      return region;
    };
    for (device::BatchRequest& slot : slots) {
      slot = {.filler = kFiller, .workItems = schedule_.workItems()};
      for (const Output& output : subject_.outputs())
        slot.outputs.push_back(reserve(output.type, slot.workItems));
      for (const ValueType& parameter : subject_.signature().parameters)
        slot.inputs.push_back(reserve(parameter.scalar, inputs_.areAllFloats() ? 1 : slot.workItems));
    }
    return end;
  }

  void writeInputs(uint64_t batch, const device::BatchRequest& slot, uint8_t* memory) const {
    const uint64_t perLane = inputs_.areAllFloats() ? 1 : slot.workItems;
    for (unsigned lane = 0; lane < settings_.type.lanes; ++lane) {
      const uint64_t first = schedule_.stripOf(batch, lane).first;
      for (uint64_t i = 0; i < perLane; ++i) {
        const Arguments arguments = inputs_.at(first + i);
        for (size_t parameter = 0; parameter < slot.inputs.size(); ++parameter) {
          const unsigned bytes = bytesOf(subject_.signature().parameters[parameter].scalar);
          std::memcpy(memory + slot.inputs[parameter].offset + (lane * perLane + i) * bytes,
                      &arguments[parameter], bytes);
        }
      }
    }
  }

  void handOver(uint64_t batch, const device::BatchRequest& slot, const uint8_t* memory,
                CheckerPool& checkers) const {
    const unsigned width = settings_.type.lanes;
    for (size_t output = 0; output < slot.outputs.size(); ++output) {
      const auto [offset, bytes] = slot.outputs[output];
      for (unsigned lane = 0; lane < width; ++lane)
        checkers.check(batch % kSlots, output, schedule_.stripOf(batch, lane),
                       memory + offset + bytes / width * lane);
    }
  }

  Counts launch(uint64_t begin, uint64_t end, double patience) {
    const double seconds = settings_.timeoutSeconds * patience;
    const session::PreparedProgram prepared = program();
    session_.build(prepared, seconds);
    std::array<device::BatchRequest, kSlots> slots;
    const process::SharedMemory memory(layOut(slots));
    for (device::BatchRequest& slot : slots) slot.memory = memory.path();
    CheckerPool checkers(subject_, inputs_, settings_.threads);
    // Each answer says that the launch before it has ended, so one more request follows the last.
    for (uint64_t batch = begin; batch <= end; ++batch) {
      device::BatchRequest& slot = slots[batch % kSlots];
      checkers.awaitSlot(batch % kSlots);
      if (batch == end) slot.workItems = 0;
      if (batch < end) writeInputs(batch, slot, memory.data());
      session_.ask(prepared, Phase::Launch, slot, seconds);
      if (batch > begin) handOver(batch - 1, slots[(batch - 1) % kSlots], memory.data(), checkers);
      settings_.onProgress(static_cast<double>(batch - begin) / static_cast<double>(end - begin));
    }
    return checkers.finish();
  }

  const Subject subject_;
  const Inputs inputs_;
  const Chunks schedule_;
  const Profile& profile_;
  session::Session& session_;
  const Settings& settings_;
  uint64_t firstViolation_ = 0;
};

}  // namespace

std::string idOf(const std::string& builtin, ValueType type) {
  return "sweep/" + builtin + "." + nameOf(type);
}

Record sweepBuiltin(const std::string& builtin, session::Session& session, const Settings& settings) {
  const auto start = Clock::now();
  Record record{.result = {.id = idOf(builtin, settings.type),
                           .file = "sweep",
                           .kernel = "sweep",
                           .device = session.target().index()},
                .seed = settings.seed};
  Sweep sweep(builtin, session, settings);
  record.result.outcome = sweep.run();
  sweep.describe(record);
  record.status = statusOf(record.result.outcome);
  record.seconds = secondsSince(start);
  return record;
}

}  // namespace clv::sweep
