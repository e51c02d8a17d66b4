#include "runner/device/launcher/launched_slot.h"

#include <atomic>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "runner/device/local_slot.h"
#include "runner/device/variables.h"

namespace clv::device {
namespace {

std::string contentsOfFile(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  return {std::istreambuf_iterator<char>(file), {}};
}

relay::Order orderToShare(const std::string& path) {
  if (!std::filesystem::is_directory(path)) return relay::RequireFile{path, contentsOfFile(path)};
  relay::CopyFolder copy{std::filesystem::absolute(path)};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
    copy.entries[entry.path().lexically_relative(path)] =
        entry.is_directory() ? std::nullopt : std::optional(contentsOfFile(entry));
  }
  return copy;
}

void tellOfNoSandbox() {
  static std::atomic<bool> hasTold = false;
  if (hasTold.exchange(true)) return;
  std::fputs(
      "clverdict: the launcher's side has no Landlock, so drivers and kernels can reach the files there; "
      "--no-sandbox silences this\n",
      stderr);
}

}  // namespace

void LaunchedSlot::connect() {
  // While there is no worker, nothing is lost with a connection.
  if (connection_ && (isRunning_ || !connection_->hasEnded())) return;
  connection_.reset();
  connection_ = std::make_unique<Connection>(launcher_);
  try {
    relay::Report opened = call(relay::Open{setup_, process::areSandboxesLifted(), driverVariables()});
    if (opened.lacksSandbox) tellOfNoSandbox();
    copies_ = std::move(opened.path);
    variables_ = std::move(opened.variables);
    for (const auto& [path, order] : readable_) call(order);
  } catch (...) {
    connection_.reset();
    throw;
  }
}

relay::Report LaunchedSlot::call(const relay::Order& order) {
  if (!connection_) throw std::logic_error("no worker has been started");
  relay::Report report;
  try {
    report = connection_->call(order);
  } catch (...) {
    connection_.reset();
    isRunning_ = false;
    throw;
  }
  if (!report.failure.empty()) throw std::runtime_error("on the launcher's side, " + report.failure);
  return report;
}

bool LaunchedSlot::start() {
  if (isRunning_) return false;
  connect();
  scratch_ = call(relay::Start{}).path;
  isRunning_ = true;
  return true;
}

void LaunchedSlot::stop() {
  cpuSeconds_ = 0;
  if (!std::exchange(isRunning_, false)) return;
  try {
    call(relay::Stop{});
  } catch (const std::exception&) {
    connection_.reset();  // which stops it too
  }
}

bool LaunchedSlot::allowReading(const std::string& path) {
  readable_.erase(path);
  connect();
  relay::Order order = orderToShare(path);
  const bool needsRestart = call(order).needsRestart;
  readable_.emplace(path, std::move(order));
  return needsRestart;
}

std::string LaunchedSlot::plainPathTo(const std::string& folder) {
  return call(relay::NameFolder{std::filesystem::absolute(folder.empty() ? "." : folder)}).path;
}

process::Exchange LaunchedSlot::exchange(std::string request, const process::Limits& limits) {
  relay::Report report = call(relay::Ask{std::move(request), limits});
  cpuSeconds_ = report.cpuSeconds;
  return std::move(report.exchange);
}

void LaunchedSlot::hideOwnPaths(std::string& text) const {
  hideScratchPaths(text, scratch_);
  for (size_t at = text.find(copies_); at != std::string::npos; at = text.find(copies_, at))
    text.erase(at, copies_.size());
}

}  // namespace clv::device
