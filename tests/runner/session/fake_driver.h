// A driver with no process behind it. It runs the health probe and a kernel that stores 7, and goes wrong as
// it is told.
#pragma once

#include <cstring>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "runner/device/driver.h"

namespace clv::session {

class FakeDriver final : public device::Driver {
 public:
  // Sees each answer before it is given, and may spoil it.
  std::function<void(Phase phase, device::Answer& answer)> mischief = [](Phase, device::Answer&) {};
  std::vector<std::string> builds;  // their sources, without the probes
  std::vector<double> limits;       // the seconds that each of them had
  double probeLimit = 0;            // and the last probe
  int workers = 0;

  bool holdsProbe() const { return source_.find("clverdict_probe") != std::string::npos; }
  bool holds(const std::string& text) const { return source_.find(text) != std::string::npos; }

  device::Answer deliver(const device::Delivery& delivery, double seconds) override {
    source_ = delivery.inputs.at(0);
    if (holdsProbe()) {
      probeLimit = seconds;
    } else {
      builds.push_back(source_);
      limits.push_back(seconds);
    }
    device::Answer answer = finish(Phase::Build, {});
    hasProgram_ = answer.done();
    return answer;
  }

  device::Answer ask(const device::Request& request, double /*seconds*/) override {
    const Trial* trial = std::get_if<Trial>(&request);
    if (trial == nullptr) return finish(Phase::CreateKernel, {});
    device::Answer answer;
    Bytes& out = answer.reply.memory.emplace_back(trial->memory.at(0).contents);
    const uint32_t word = holdsProbe() ? out.at(0) * 3 + 1 : 7;
    if (out.size() >= 2 * sizeof word)
      std::memcpy(out.data() + (holdsProbe() ? sizeof word : 0), &word, sizeof word);
    return finish(Phase::Launch, std::move(answer));
  }

  void allowReading(const std::string& /*path*/) override {}
  bool hasProgram() const override { return hasProgram_; }
  double cpuSeconds() const override { return 0; }
  void replaceWorker() override { hasWorker_ = hasProgram_ = false; }

 private:
  device::Answer finish(Phase phase, device::Answer answer) {
    workers += std::exchange(hasWorker_, true) ? 0 : 1;
    mischief(phase, answer);
    if (answer.workerLost()) replaceWorker();
    return answer;
  }

  std::string source_;
  bool hasWorker_ = false, hasProgram_ = false;
};

}  // namespace clv::session
