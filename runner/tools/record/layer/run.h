// The layer's side of the run that `record` started.
#pragma once

#include <exception>
#include <string>

#include "runner/store/recording/writer.h"
#include "runner/tools/record/run_state.h"

namespace clv::record {

// An object that is never destroyed, since an application may call OpenCL from its own destructors.
template <class T>
T& lasting() {
  static T& object = *new T();
  return object;
}

// False if this process is not being recorded. The rest may be used only after it has said true.
bool joinRun();
RunState& run();

// Tells the user, once for each kind and subject.
void note(NoteKind kind, const std::string& subject) noexcept;

// Nothing that goes wrong with recording may reach the application.
template <class Work>
void guarded(const Work& work) noexcept {
  try {
    work();
  } catch (const std::exception& error) {
    note(NoteKind::Trouble, error.what());
  }
}

// Opens the run's recording, and counts what is added to it. Never call a driver while one lives.
class RunWriter : public store::recording::Writer {
 public:
  RunWriter() : Writer(run().textAt(run().settings.folder)) {}
  ~RunWriter() { run().usedBytes += addedDataBytes(); }
};

}  // namespace clv::record
