#include "runner/device/local_slot.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <thread>
#include <utility>

#include "runner/base/process/host_limits.h"
#include "runner/device/definitions.h"
#include "runner/device/driver_sandbox.h"
#include "runner/device/variables.h"

namespace clv::device {
namespace {

// Enough for work-groups to overlap. It does not depend on --jobs, so that verdicts cannot.
constexpr unsigned kDriverThreads = 4;

}  // namespace

process::Environment workerEnvironment(const std::string& scratch, Threads threads) {
  // Caches hide compile time and faults, and grow with every kernel.
  process::Environment environment{{"POCL_KERNEL_CACHE", "0"},
                                   {"POCL_CACHE_DIR", scratch},
                                   {"CUDA_CACHE_DISABLE", "1"},
                                   {"MESA_SHADER_CACHE_DISABLE", "true"},
                                   {"NEO_CACHE_PERSISTENT", "0"},
                                   {"AMD_COMGR_CACHE", "0"},
                                   {"TMPDIR", scratch}};
  environment.merge(process::allocatorSettings());
  if (threads == Threads::Few && std::thread::hardware_concurrency() > kDriverThreads) {
    for (const char* name : {"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT", "DPCPP_CPU_NUM_CUS",
                             "LP_NUM_THREADS", "OCLGRIND_NUM_THREADS"}) {
      if (std::getenv(name) == nullptr) environment[name] = std::to_string(kDriverThreads);
    }
  }
  return environment;
}

void hideScratchPaths(std::string& log, const std::string& scratch) {
  for (size_t at = log.find(scratch); at != std::string::npos; at = log.find(scratch, at)) {
    const size_t end = log.find_first_of(": \n'\"", at + scratch.size());
    log.replace(at, end - at, "<source>");
  }
}

LocalSlot::LocalSlot(process::Child::Program worker, const WorkerSetup& setup,
                     std::function<void()> whileWaiting)
    : program_(std::move(worker)),
      library_(setup.library),
      threads_(setup.threads),
      whileWaiting_(std::move(whileWaiting)) {
  if (setup.loadedFiles) sandbox_ = sandboxFor(*setup.loadedFiles);
}

bool LocalSlot::start() {
  if (worker_) return false;
  if (const std::optional<std::string> limit = process::tightStackLimit()) {
    throw std::runtime_error("drivers count on the usual stack of 8 MiB, which cannot be had: " + *limit +
                             ". Raise that hard limit to 8192");
  }
  scratch_ = std::make_unique<process::ScratchFolder>();
  process::Environment environment = workerEnvironment(scratch(), threads_);
  if (!library_.empty()) {
    // A folder of .icd files is the one way to choose that both loaders understand.
    std::ofstream(scratch() + "/chosen.icd") << library_ << '\n';
    environment["OCL_ICD_VENDORS"] = scratch() + "/";
    environment["OCL_ICD_FILENAMES"] = std::nullopt;
  }
  std::optional<process::Sandbox> sandbox = sandbox_;
  if (sandbox) sandbox->writable.push_back(scratch());
  worker_ = std::make_unique<process::Child>(program_, environment, sandbox);
  return true;
}

void LocalSlot::stop() {
  worker_.reset();
  scratch_.reset();
}

bool LocalSlot::allowReading(const std::string& path) {
  if (!sandbox_ || std::ranges::count(sandbox_->readable, path) > 0) return false;
  sandbox_->readable.push_back(path);
  return true;
}

std::string LocalSlot::plainPathTo(const std::string& folder) {
  std::string absolute = std::filesystem::absolute(folder.empty() ? "." : folder);
  if (!needsQuotes(absolute)) return absolute;
  std::string link = scratch() + "/include" + std::to_string(std::hash<std::string>()(absolute));
  if (!std::filesystem::is_symlink(link)) std::filesystem::create_directory_symlink(absolute, link);
  return link;
}

process::Exchange LocalSlot::exchange(std::string request, const process::Limits& limits) {
  worker_->send(std::move(request));
  return worker_->await(limits, whileWaiting_);
}

Variables LocalSlot::variables() const { return driverVariables(); }

}  // namespace clv::device
