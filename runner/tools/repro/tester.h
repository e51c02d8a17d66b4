// Puts the reducer's candidates to the reference and to one device, whose workers stay warm between them.
#pragma once

#include <cstdint>

#include "runner/session/session.h"
#include "runner/tools/repro/evidence.h"

namespace clv::repro {

// What stays the same for all candidates.
struct Conditions {
  Device device;
  uint64_t seed = 0;
  double timeoutSeconds = 15;  // as for `run`
};

enum class Thoroughness : uint8_t {
  Quick,  // in a warm worker, and with no more time than this driver has been seen to need
  Full,   // as a first attempt of `run`, alone in a fresh worker
  Final,  // as its retry
};

// Any method may throw planner::Failure, or what a session throws.
class Tester {
 public:
  explicit Tester(Conditions conditions);

  session::Session& session() { return session_; }
  planner::Planner& planner() { return planner_; }

  void probeDevice();

  // The reference's part, in two steps. The first leaves `plan` empty.
  Evidence read(Case candidate);
  // With no launch in the case, it searches as `run` does.
  void plan(Evidence& evidence, uint64_t mostSteps = UINT64_MAX);
  frontend::Outline outline(const Evidence& evidence, frontend::CutKind kind);

  // The driver's part: fills in the outcome. It plans anew if the built kernel's limits call for that.
  void observe(Evidence& evidence, Thoroughness thoroughness);

 private:
  Outcome run(Evidence& evidence, Thoroughness thoroughness, double patience);
  double quickSeconds(const Evidence& evidence, Phase phase, uint64_t steps) const;
  double usualLimit(const Evidence& evidence, uint64_t steps) const;

  Conditions conditions_;
  session::Target target_;
  planner::Planner planner_;
  session::Session session_;
  bool buildsHang_ = false;  // if not, a build always has its full time
  double buildSeconds_ = 0;  // of the present observation
  double usualSeconds_ = 0;  // that a request takes, if it ends
  double slowestNow_ = 0;    // the same, within the present observation
};

}  // namespace clv::repro
