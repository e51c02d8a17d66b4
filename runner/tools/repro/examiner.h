// Puts specimens to the reference and to one device, whose workers stay warm between them.
#pragma once

#include <chrono>

#include "runner/device/devices.h"
#include "runner/device/driver.h"
#include "runner/planner/planner.h"
#include "runner/session/target.h"
#include "runner/tools/repro/evidence.h"

namespace clv::repro {

using Clock = std::chrono::steady_clock;

inline double secondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

inline Clock::time_point after(Clock::time_point start, double seconds) {
  return start + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

// What stays the same for all specimens of a fault.
struct Setting {
  Device device;
  std::string path;  // for `#include "..."`; the file need not exist
  std::string kernel;
  uint64_t seed = 0;
  double timeoutSeconds = 15;  // as for `run`
};

enum class Rigour : uint8_t {
  Quick,  // in a warm worker, and with no more time than this driver has been seen to need
  Full,   // alone in a fresh worker, with the time limits of `run`
  Final,  // the same, with those of its retry
};

// Any method may throw planner::Failure. After process::Interrupted, call dismissWorkers() before another.
class Examiner {
 public:
  explicit Examiner(Setting setting);

  const Setting& setting() const { return setting_; }
  planner::Planner& planner() { return planner_; }
  void turnTo(std::string kernel) { setting_.kernel = std::move(kernel); }
  void probeDevice();
  void dismissWorkers();

  // The reference's part, in two steps. The first leaves `plan` empty.
  Evidence read(Specimen specimen);
  // With no launch in the specimen, it searches as `run` does.
  void plan(Evidence& evidence, uint64_t mostSteps = UINT64_MAX);
  frontend::Outline outline(const Evidence& evidence, frontend::CutKind kind);

  // The driver's part: fills in the outcome. It plans anew if the built kernel's limits call for that.
  void observe(Evidence& evidence, Rigour rigour);

 private:
  Outcome provoke(Evidence& evidence, Rigour rigour);
  Outcome runTrial(Evidence& evidence, const PlannedTrial& planned, Rigour rigour);
  double secondsFor(const Evidence& evidence, uint64_t steps, Rigour rigour) const;
  template <class Request>
  device::Answer timed(Request request);

  Setting setting_;
  session::Target target_;
  device::Driver driver_;
  planner::Planner planner_;
  bool driverIsWarm_ = false;
  bool buildsHang_ = false;  // if not, a build always has its full time
  double buildSeconds_ = 0;  // of the present observation
  double usualSeconds_ = 0;  // that a request takes, if it ends
  double slowestNow_ = 0;    // the same, within the present observation
};

}  // namespace clv::repro
