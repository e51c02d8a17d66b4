#include "runner/device/worker_driver.h"

#include <utility>

#include "reference/program/default_version.h"
#include "runner/base/process/host_limits.h"
#include "runner/base/process/wire.h"
#include "runner/base/text.h"
#include "runner/device/definitions.h"
#include "runner/device/launcher/launched_slot.h"
#include "runner/device/local_slot.h"

namespace clv::device {
namespace {

constexpr double kBlockedPerCpuSecond = 3;
constexpr double kStartUpSeconds = 3;  // for loading the driver and its compiler
constexpr uint64_t kResidentBytes = uint64_t{6} << 30;

std::string firstErrorOf(const std::string& log) {
  const std::vector<std::string> lines = text::split(log, "\r\n");
  for (const std::string& line : lines) {
    if (text::lowerCase(line).find("error") != std::string::npos) return std::string(text::trimmed(line));
  }
  return lines.empty() ? "" : std::string(text::trimmed(lines.front()));
}

std::unique_ptr<WorkerSlot> slotFor(WorkerSetup setup, Launcher launcher) {
  if (launcher.worker.empty()) launcher.worker = process::siblingExecutable("clverdict-driver");
  if (!launcher.isGiven()) return std::make_unique<LocalSlot>(launcher.worker, setup);
  return std::make_unique<LaunchedSlot>(std::move(launcher), std::move(setup));
}

}  // namespace

WorkerDriver::WorkerDriver(std::string library, uint32_t device, Threads threads,
                           std::optional<std::vector<std::string>> loadedFiles, Launcher launcher)
    : slot_(slotFor({std::move(library), threads, std::move(loadedFiles)}, std::move(launcher))),
      device_(device) {}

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
    if (value) words.push_back(flag == "-I" ? slot_->plainPathTo(*value) : *value);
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
  loaded.isOfReload = true;
  loaded.reply.log.insert(0, built.reply.log);
  return loaded;
}

void WorkerDriver::allowReading(const std::string& path) {
  if (slot_->allowReading(path)) replaceWorker();
}

void WorkerDriver::replaceWorker() {
  slot_->stop();
  hasProgram_ = false;
}

void WorkerDriver::startWorker() {
  if (!slot_->start()) return;
  fresh_ = true;
  hasProgram_ = false;
}

Answer WorkerDriver::ask(const Request& request, double seconds) {
  startWorker();
  const bool isFirst = std::exchange(fresh_, false);
  const double startUp = isFirst ? kStartUpSeconds : 0;
  process::Exchange exchange =
      slot_->exchange(process::encode(request), {.cpuSeconds = seconds + startUp,
                                                 .blockedSeconds = kBlockedPerCpuSecond * seconds,
                                                 .residentBytes = kResidentBytes});
  Answer answer{.standardOutput = std::move(exchange.standardOutput),
                .standardError = std::move(exchange.standardError),
                .wasFirst = isFirst};
  if (exchange.death) answer.trouble = *exchange.death;
  if (exchange.overrun) answer.trouble = *exchange.overrun;
  if (exchange.replied()) answer.reply = process::decode<Reply>(exchange.reply);
  slot_->hideOwnPaths(answer.reply.log);
  slot_->hideOwnPaths(answer.standardError);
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
