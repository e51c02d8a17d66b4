#include "runner/tools/record/layer/run.h"

#include <unistd.h>

#include <cstdlib>
#include <mutex>
#include <set>

namespace clv::record {
namespace {

RunState* runState = nullptr;

struct SentNotes {
  std::mutex mutex;
  std::set<std::pair<NoteKind, std::string>> notes;
};

// What is still open after this belongs to a process that crashed.
[[gnu::destructor]] void leaveRun() {
  if (runState != nullptr) runState->closeLaunchesOf(getpid());
}

}  // namespace

bool joinRun() {
  static const bool hasJoined = [] {
    if (const char* file = std::getenv(kRunStateVariable)) runState = RunState::open(file).release();
    if (runState != nullptr) runState->wasLayerLoaded = true;
    return runState != nullptr;
  }();
  return hasJoined;
}

RunState& run() { return *runState; }

void note(NoteKind kind, const std::string& subject) noexcept {
  constexpr size_t kMostNotes = 1000;
  try {
    auto& sent = lasting<SentNotes>();
    const std::lock_guard lock(sent.mutex);
    if (sent.notes.size() < kMostNotes && sent.notes.emplace(kind, subject).second)
      run().addNote(kind, subject);
  } catch (const std::exception&) {
    run().addNote(kind, subject);
  }
}

}  // namespace clv::record
