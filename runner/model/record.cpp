#include "runner/model/record.h"

namespace clv {

Status statusOf(const Outcome& outcome) {
  switch (outcome.verdict) {
    case Verdict::Fail:
    case Verdict::BuildError: return Status::Fail;
    case Verdict::Crash: return Status::Crash;
    case Verdict::Timeout: return Status::Timeout;
    case Verdict::Warn: return Status::Warn;
    case Verdict::Error: return Status::Missing;
    default: break;
  }
  if (outcome.flaky) return Status::Flake;
  return outcome.verdict == Verdict::Pass ? Status::Pass : Status::Skip;
}

}  // namespace clv
