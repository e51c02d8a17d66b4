#include "runner/device/worker_driver.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <thread>
#include <utility>

#include "reference/program/default_version.h"
#include "runner/base/process/host_limits.h"
#include "runner/base/process/wire.h"
#include "runner/base/text.h"
#include "runner/device/definitions.h"

namespace clv::device {
namespace {

constexpr double kBlockedPerCpuSecond = 3;
constexpr double kStartUpSeconds = 3;  // for loading the driver and its compiler
constexpr uint64_t kResidentBytes = uint64_t{6} << 30;
// Enough for work-groups to overlap. It does not depend on --jobs, so that verdicts cannot.
constexpr unsigned kDriverThreads = 4;

// The names of a worker's temporary files differ from run to run.
void hideScratchPaths(std::string& log, const std::string& scratch) {
  for (size_t at = log.find(scratch); at != std::string::npos; at = log.find(scratch, at)) {
    const size_t end = log.find_first_of(": \n'\"", at + scratch.size());
    log.replace(at, end - at, "<source>");
  }
}

std::string firstErrorOf(const std::string& log) {
  const std::vector<std::string> lines = text::split(log, "\r\n");
  for (const std::string& line : lines) {
    if (text::lowerCase(line).find("error") != std::string::npos) return std::string(text::trimmed(line));
  }
  return lines.empty() ? "" : std::string(text::trimmed(lines.front()));
}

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

Answer WorkerDriver::deliver(const Delivery& delivery, double seconds) {
  startWorker();
  std::string definitions;
  std::vector<std::string> words;
  for (const auto& [flag, value] : buildOptionsIn(delivery.options)) {
    if (flag == kDefaultVersionOption) continue;
    if (flag == "-D" && needsQuotes(*value)) {
      definitions += asDefineLine(*value);
      continue;
    }
    words.push_back(flag);
    // Only the form with a space is portable.
    if (value) words.push_back(flag == "-I" ? plainPathTo(*value) : *value);
  }
  if (!definitions.empty()) definitions += "#line 1\n";
  BuildRequest request{device_, delivery.inputs, text::join(words, " "), delivery.form, delivery.isReloaded};
  // A length of zero would tell the driver to look for a terminator.
  for (std::string& input : request.inputs) input.insert(0, input.empty() ? "\n" : definitions);
  Answer answer = ask(request, seconds);
  if (answer.done() && delivery.isReloaded) answer = reload(std::move(request), std::move(answer), seconds);
  hasProgram_ = answer.done();
  return answer;
}

// The options stay as they were, which clBuildProgram demands of a binary.
Answer WorkerDriver::reload(BuildRequest request, Answer built, double seconds) {
  if (built.reply.binary.empty()) return {.trouble = Lack{"binaries of its programs"}};
  replaceWorker();
  request.inputs = {std::move(built.reply.binary)};
  request.form = BuildRequest::Form::Binary;
  request.returnsBinary = false;
  Answer loaded = ask(request, seconds);
  loaded.reply.log.insert(0, built.reply.log);
  return loaded;
}

void WorkerDriver::allowReading(const std::string& path) {
  if (!sandbox_ || std::ranges::count(sandbox_->readable, path) > 0) return;
  sandbox_->readable.push_back(path);
  replaceWorker();
}

void WorkerDriver::replaceWorker() {
  worker_.reset();
  scratch_.reset();
  hasProgram_ = false;
}

void WorkerDriver::startWorker() {
  if (worker_) return;
  if (const std::optional<std::string> limit = process::tightStackLimit()) {
    throw std::runtime_error("drivers count on the usual stack of 8 MiB, which cannot be had: " + *limit +
                             ". Raise that hard limit to 8192");
  }
  scratch_ = std::make_unique<process::ScratchFolder>();
  process::Environment environment = workerEnvironment(scratch_->path(), threads_);
  if (!library_.empty()) {
    // A folder of .icd files is the one way to choose that both loaders understand.
    std::ofstream(scratch_->path() + "/chosen.icd") << library_ << '\n';
    environment["OCL_ICD_VENDORS"] = scratch_->path() + "/";
    environment["OCL_ICD_FILENAMES"] = std::nullopt;
  }
  std::optional<process::Sandbox> sandbox = sandbox_;
  if (sandbox) sandbox->writable.push_back(scratch_->path());
  worker_ =
      std::make_unique<process::Child>(process::siblingExecutable("clverdict-driver"), environment, sandbox);
  fresh_ = true;
}

std::string WorkerDriver::plainPathTo(const std::string& folder) {
  std::string absolute = std::filesystem::absolute(folder.empty() ? "." : folder);
  if (!needsQuotes(absolute)) return absolute;
  std::string link = scratch_->path() + "/include" + std::to_string(std::hash<std::string>()(absolute));
  if (!std::filesystem::is_symlink(link)) std::filesystem::create_directory_symlink(absolute, link);
  return link;
}

Answer WorkerDriver::ask(const Request& request, double seconds) {
  startWorker();
  const bool isFirst = std::exchange(fresh_, false);
  const double startUp = isFirst ? kStartUpSeconds : 0;
  process::Exchange exchange =
      worker_->exchange(process::encode(request), {.cpuSeconds = seconds + startUp,
                                                   .blockedSeconds = kBlockedPerCpuSecond * seconds,
                                                   .residentBytes = kResidentBytes});
  Answer answer{.standardOutput = std::move(exchange.standardOutput),
                .standardError = std::move(exchange.standardError),
                .wasFirst = isFirst};
  if (exchange.death) answer.trouble = *exchange.death;
  if (exchange.overrun) answer.trouble = *exchange.overrun;
  if (exchange.replied()) answer.reply = process::decode<Reply>(exchange.reply);
  hideScratchPaths(answer.reply.log, scratch_->path());
  hideScratchPaths(answer.standardError, scratch_->path());
  if (std::optional<Refusal>& refusal = answer.reply.refusal) {
    refusal->message = firstErrorOf(answer.reply.log);
    answer.trouble = *refusal;
  }
  if (answer.workerLost()) replaceWorker();
  if (!answer.reply.internalError.empty()) {
    replaceWorker();
    throw std::runtime_error(
        process::withTightLimit("the driver's worker failed: " + answer.reply.internalError));
  }
  return answer;
}

}  // namespace clv::device
