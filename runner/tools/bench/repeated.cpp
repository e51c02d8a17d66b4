// The workload of a Repeated: finds how many repeats and rounds suit the device.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "reference/search/attempt.h"
#include "runner/tools/bench/chain_length.h"
#include "runner/tools/bench/samples.h"
#include "runner/tools/bench/workload.h"

namespace clv::bench {
namespace {

constexpr uint64_t kMebibyte = 1 << 20;
// An emulator stays below the size that real hardware needs.
constexpr double kSlowRunSeconds = 0.25;
constexpr double kMostCopiesOfEach = 64;

class RepeatedLaunch final : public Workload {
 public:
  RepeatedLaunch(const Repeated& method, const Work& stated, const Judged& judged, BenchDevice& device)
      : method_(method), device_(device), judged_(judged), planned_(judged.plan->trials.front()) {
    chooseCopies();
    if (method.stepsPerRound > 0) {
      chooseRounds();
      stage();  // or the results of shorter chains would still be there
    }
    work = stated;
    work.perRun *= static_cast<double>(copies_ * (method.stepsPerRound > 0 ? rounds_ : 1));
    countsQueueing = method.countsQueueing;
  }

  std::vector<device::RunTimes> run(uint64_t runs) override {
    return ask(device::TimeRequest{runs, launches()}).times;
  }

  void verify() override {
    for (const uint64_t copy : std::set{uint64_t{0}, copies_ / 2, copies_ - 1}) {
      std::vector<Bytes> memory = ask(device::TimeRequest{.runs = 0, .copyToRead = copy}).memory;
      for (size_t i = 0; i < memory.size(); ++i) {
        const Bytes& whole = planned_.trial.memory[i].contents;
        if (memory[i].size() < whole.size())
          memory[i].insert(memory[i].end(), whole.end() - search::kGuardBytes, whole.end());
      }
      std::string where = fmt::format("in work-group {} of {} of the timed launch", copy + 1, copies_);
      if (method_.stepsPerRound > 0) where += fmt::format(", with {} rounds", rounds_);
      device_.requireAllowed(judged_, planned_, memory, where);
    }
  }

 private:
  device::Reply ask(const device::Request& request) {
    using enum session::Assurance;
    const bool isLengthened = method_.fixedSteps > 0 && rounds_ > 2;
    return device_.session()
        .ask(judged_.prepared, Phase::TimedLaunch, request, device_.secondsForRuns(),
             isLengthened ? NotForTime : Whole)
        .reply;
  }

  bool isCopied(size_t object) const { return method_.copiedBuffers.contains(planned_.allowed[object].name); }

  std::vector<Launch> launches() const {
    std::vector<Launch> all = planned_.trial.launches;
    for (Launch& launch : all) {
      launch.range.global[0] *= copies_;
      const auto rounds = static_cast<uint32_t>(rounds_);
      if (method_.stepsPerRound > 0)
        std::memcpy(launch.arguments.back().value.data(), &rounds, sizeof rounds);
    }
    return all;
  }

  void stage() {
    device::StageRequest request{.trial = {planned_.trial.memory, launches()}};
    for (size_t i = 0; i < request.trial.memory.size(); ++i) {
      const bool isRepeated = isCopied(i) && copies_ > 1;
      Bytes& contents = request.trial.memory[i].contents;
      if (isRepeated) contents.resize(contents.size() - search::kGuardBytes);
      request.copies.push_back(isRepeated ? copies_ : 1);
    }
    ask(std::move(request));
  }

  double secondsOfOneRun() {
    const std::vector<device::RunTimes> times = run(1);
    return eventsAreCredible(times) ? times.front().running : times.front().host;
  }

  uint64_t wantedCopies() const {
    if (method_.until == Repeated::Until::Once) return 1;
    const DeviceDescription& device = device_.description();
    uint64_t total = 0;
    for (size_t i = 0; i < planned_.allowed.size(); ++i) {
      if (isCopied(i)) total += planned_.trial.memory[i].contents.size() - search::kGuardBytes;
    }
    const bool isCpu = device.type == "CPU";
    // A GPU's query may leave out its largest cache. It also moves so much that a small buffer is all
    // start-up.
    const uint64_t beyondCaches =
        isCpu ? std::clamp(8 * device.cacheBytes, 512 * kMebibyte, 4096 * kMebibyte) : 2048 * kMebibyte;
    const uint64_t workItemsPerUnit = isCpu ? 2048 : 8192;
    const uint64_t wanted =
        method_.until == Repeated::Until::CachesOverflow
            ? beyondCaches / total
            : device.computeUnits * workItemsPerUnit / planned_.trial.launches.front().range.workItems();
    // All the buffers together stay within what one may take, which is a quarter of the device's memory or
    // more.
    return std::max<uint64_t>(std::min(wanted, device.profile.allocationBytes / total), 1);
  }

  void chooseCopies() {
    stage();
    for (const uint64_t wanted = wantedCopies(); copies_ < wanted;) {
      double seconds = secondsOfOneRun();
      // A slow run may only have been disturbed, or have compiled the kernel for this size.
      for (int attempt = 0; attempt < 2 && 2 * seconds > kSlowRunSeconds; ++attempt)
        seconds = std::min(seconds, secondsOfOneRun());
      const double leap = std::min(kSlowRunSeconds / seconds, kMostCopiesOfEach);
      if (leap < 2) break;
      copies_ = std::min(wanted, copies_ * static_cast<uint64_t>(leap));
      stage();
    }
  }

  void chooseRounds() {
    const auto secondsOf = [&](uint64_t rounds) {
      rounds_ = rounds;
      return secondsOfOneRun();
    };
    const uint64_t steps = method_.fixedSteps;
    const ChainLength length = steps > 0 ? measureChainLength(steps / method_.stepsPerRound, secondsOf)
                                         : chooseChainLength(secondsOf);
    rounds_ = length.rounds;
    facts.chain = rounds_ * method_.stepsPerRound;
    facts.growth = length.growth;
    // A short chain of the user's may well be all overhead.
    if (length.grows || (steps > 0 && rounds_ <= kSafeRounds)) return;
    throw session::EarlyOutcome{
        {Verdict::Undetermined,
         Finding{fmt::format("the time does not grow with the chain, even at {} steps: the driver does "
                             "away with the work, or cuts the loop short",
                             facts.chain)}}};
  }

  Repeated method_;
  BenchDevice& device_;
  const Judged& judged_;
  const PlannedTrial& planned_;
  uint64_t copies_ = 1, rounds_ = 2;
};

}  // namespace

std::unique_ptr<Workload> repeatedWorkload(const Repeated& method, const Work& work, const Judged& judged,
                                           BenchDevice& device) {
  return std::make_unique<RepeatedLaunch>(method, work, judged, device);
}

}  // namespace clv::bench
