// The application's kernel objects, with the arguments that were last set.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <variant>
#include <vector>

#include "reference/plan/trial.h"
#include "runner/tools/record/layer/history.h"
#include "runner/tools/record/layer/memory.h"
#include "runner/tools/record/layer/programs.h"

namespace clv::record {

struct SvmPointer {
  const void* address;
};

// An Argument here refers to no memory.
using SetArgument = std::variant<Omission, Argument, std::shared_ptr<const Memory>, SvmPointer>;

struct KernelArguments {
  std::vector<SetArgument> values;
  bool reachesOtherSvm = false;  // the application has said so, through clSetKernelExecInfo
};

// Counts this process's launches of the kernels with one name.
struct LaunchCounter {
  RunState::Text name = 0;
  std::vector<uint64_t> requested;  // the numbers of the launches that the user asked for
  std::atomic<uint64_t> launches = 0;
};

struct Kernel {
  std::string name;
  std::shared_ptr<Program> program;
  LaunchCounter* counter = nullptr;
  History* history = nullptr;               // null if it cannot be recorded,
  NoteKind gap = NoteKind::UnknownProgram;  // and then this is why

  std::mutex mutex;
  KernelArguments arguments;
};

}  // namespace clv::record
