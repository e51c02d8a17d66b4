// The baselines of scripts/benchmark. They repeat the builds and the launches of a run, and judge nothing.
#include <atomic>
#include <fstream>
#include <iostream>
#include <thread>
#include <utility>

#include "runner/base/process/wire.h"
#include "runner/base/text.h"
#include "runner/device/devices.h"
#include "runner/device/worker_driver.h"
#include "runner/session/session.h"
#include "runner/session/time_limits.h"
#include "runner/session/trace.h"
#include "runner/store/reader.h"
#include "tests/support/benchmark/piglit_launch.h"

namespace clv::benchmark {
namespace {

constexpr const char* kUsage =
    "usage: clverdict-baselines prepare RUN FOLDER STRIDE  write out the work of every STRIDEth program of a "
    "run\n"
    "       clverdict-baselines floor FOLDER JOBS          build and launch in long-lived processes\n"
    "       clverdict-baselines afresh FOLDER JOBS         the same in a process for each program\n"
    "       clverdict-baselines reference FOLDER JOBS      compile and interpret the same launches\n"
    "The one device is the first that the ICD loader shows.\n";
constexpr double kTimeoutSeconds = 15;

// A request, with the time that `run` gives it.
struct Step {
  double seconds = 0;
  std::string request;
};

std::string pathOf(const std::string& folder, uint64_t program, const char* suffix) {
  return folder + "/" + std::to_string(program) + suffix;
}

void append(const std::string& path, const std::string& bytes) {
  if (!(std::ofstream(path, std::ios::binary | std::ios::app) << bytes << std::flush))
    throw std::runtime_error("cannot write " + path);
}

void appendStep(const std::string& path, const Step& step) {
  append(path, std::to_string(step.seconds) + " " + std::to_string(step.request.size()) + " " + step.request);
}

std::vector<Step> readSteps(const std::string& path) {
  std::vector<Step> steps;
  std::ifstream file(path, std::ios::binary);
  double seconds = 0;
  for (size_t size = 0; file >> seconds >> size && file.ignore();) {
    steps.push_back({seconds, std::string(size, '\0')});
    file.read(steps.back().request.data(), static_cast<std::streamsize>(size));
  }
  return steps;
}

// Turns recorded launches back into bytes.
class Preparation {
 public:
  explicit Preparation(std::string folder) : folder_(std::move(folder)) { session_.probeDevice(); }

  void addProgram(const Program& program) {
    number_ = programs_++;
    prepared_ = session_.prepare(std::make_shared<Program>(program));
    const std::string options = text::join(prepared_.reading.facts.driverOptions, "\n");
    appendStep(path(".driver"),
               {secondsFor(0),
                process::encode(device::Request(device::BuildRequest{0, {program.source}, options}))});
    appendStep(path(".reference"), {0, process::encode(planner::Request(prepared_.request))});
    append(path(".cl"), program.source);
    isFirstCase_ = true;
  }

  void addCase(const Result& result) {
    const Trace& trace = result.outcome.trace;
    Plan plan;
    if (!trace.trials.empty()) {
      const std::vector<LaunchSpec>& specs = trace.trials;
      const planner::PlanRequest request{result.kernel,
                                         limitsOf({.kernel = result.kernel, .launches = specs}), 0, specs};
      plan = planner_.plan(prepared_.request, request);
      appendStep(path(".reference"), {0, process::encode(planner::Request(request))});
    }
    for (const PlannedTrial& planned : plan.trials)
      appendStep(path(".driver"),
                 {secondsFor(planned.steps), process::encode(device::Request(planned.trial))});
    trials_ += plan.trials.size();
    differing_ += plan.inputsHash == trace.inputsHash ? 0 : 1;
    if (!std::exchange(isFirstCase_, false)) return;
    const Trial* first = plan.trials.empty() ? nullptr : &plan.trials.front().trial;
    append(path(".program_test"), piglitLaunch(prepared_.reading.facts.driverOptions, first));
  }

  void printCounts() const {
    std::cout << "programs " << programs_ << "\ntrials " << trials_ << "\ndiffering " << differing_ << '\n';
  }

 private:
  std::string path(const char* suffix) const { return pathOf(folder_, number_, suffix); }
  double secondsFor(uint64_t steps) const { return kTimeoutSeconds * session::timeoutsFor(prepared_, steps); }

  // The launches are known to fit, so only the sizes of sub-groups are worth a build.
  KernelLimits limitsOf(const Case& each) {
    KernelLimits limits{.maxGroupSize = target_.profile().maxWorkGroupSize};
    if (!prepared_.reading.facts.usesSubGroups) return limits;
    const Plan none;
    session_.runCase(prepared_, each,
                     {.seconds = [&](Phase, uint64_t steps) { return secondsFor(steps); },
                      .plan = [&](const KernelLimits& built) -> const Plan& {
                        limits = built;
                        return none;
                      }});
    return limits;
  }

  std::string folder_;
  Device device_ = device::findDevices({}).front();
  session::Target target_{device_, 0};
  planner::Planner planner_;
  session::Session session_{target_, planner_, device::driverOf(device_), kTimeoutSeconds};
  session::PreparedProgram prepared_;
  uint64_t number_ = 0, programs_ = 0, trials_ = 0, differing_ = 0;
  bool isFirstCase_ = false;
};

void prepare(const std::string& run, const std::string& folder, uint64_t stride) {
  Preparation preparation(folder);
  store::Reader reader(run);
  std::shared_ptr<const Program> last;
  uint64_t seen = 0;
  while (const std::optional<Record> record = reader.next()) {
    if (!record->program || !record->result.outcome.trace.built.has_value()) continue;
    const bool isNew = std::exchange(last, record->program) != record->program;
    seen += isNew ? 1 : 0;
    if ((seen - 1) % stride != 0) continue;
    if (isNew) preparation.addProgram(*record->program);
    preparation.addCase(record->result);
  }
  preparation.printCounts();
}

// Whether the driver did all that was asked. A fault ends the program's turn, and is not tried again.
bool drive(device::Driver& driver, const std::vector<Step>& steps) {
  for (const Step& step : steps) {
    const auto request = process::decode<device::Request>(step.request);
    const auto* build = std::get_if<device::BuildRequest>(&request);
    const device::Answer answer =
        build != nullptr ? driver.build(build->inputs.at(0), text::split(build->options, "\n"), step.seconds)
                         : driver.ask(request, step.seconds);
    if (!answer.done()) return false;
  }
  return true;
}

void interpret(planner::Planner& planner, const std::vector<Step>& steps) {
  const auto source =
      std::get<frontend::CompileRequest>(process::decode<planner::Request>(steps.front().request));
  planner.read(source);
  for (size_t i = 1; i < steps.size(); ++i)
    planner.plan(source, std::get<planner::PlanRequest>(process::decode<planner::Request>(steps[i].request)));
}

void repeat(const std::string& mode, const std::string& folder, uint64_t jobs) {
  std::atomic<uint64_t> next = 0, unfinished = 0;
  const auto work = [&] {
    device::WorkerDriver driver("", 0, device::Threads::Few, std::nullopt);
    planner::Planner planner;
    while (true) {
      const std::vector<Step> steps =
          readSteps(pathOf(folder, next++, mode == "reference" ? ".reference" : ".driver"));
      if (steps.empty()) return;
      if (mode == "reference") {
        interpret(planner, steps);
      } else if (!drive(driver, steps)) {
        ++unfinished;
      }
      if (mode == "afresh") driver.replaceWorker();
    }
  };
  std::vector<std::thread> threads(jobs);
  for (std::thread& thread : threads) thread = std::thread(work);
  for (std::thread& thread : threads) thread.join();
  std::cout << "unfinished " << unfinished << '\n';
}

}  // namespace
}  // namespace clv::benchmark

int main(int count, char** words) {
  using namespace clv::benchmark;
  try {
    const std::string mode = count > 1 ? words[1] : "";
    if (mode == "prepare" && count == 5) {
      prepare(words[2], words[3], std::max(1ULL, std::stoull(words[4])));
      return 0;
    }
    if ((mode == "floor" || mode == "afresh" || mode == "reference") && count == 4) {
      repeat(mode, words[2], std::stoull(words[3]));
      return 0;
    }
    std::cerr << kUsage;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
  return 2;
}
