// Confines a worker with Landlock, so that a hostile source can neither read nor change the user's files.
//
// The parent makes the rules. The worker takes them up before its first request, when its own libraries are
// loaded and it has no second thread.
#pragma once

#include <string>
#include <vector>

namespace clv::process {

// Files, and folders with all below them. One that does not exist is passed over.
struct Sandbox {
  std::vector<std::string> readable;  // and may be run
  std::vector<std::string> writable;  // and read
};

// For --no-sandbox, before any worker starts.
void liftSandboxes();
bool areSandboxesLifted();
bool areWorkersConfined();

// A descriptor for enterSandbox(), or -1 if workers are not confined. A system without Landlock is named once
// on standard error.
int rulesOf(const Sandbox& sandbox);

// Does nothing unless `rules` is such a descriptor. False if it is, and the kernel refuses.
bool enterSandbox(int rules);

}  // namespace clv::process
