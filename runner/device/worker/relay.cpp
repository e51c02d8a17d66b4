#include "runner/device/worker/relay.h"

#include <termios.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "runner/base/clock.h"
#include "runner/base/process/frames.h"
#include "runner/base/process/host_limits.h"
#include "runner/base/process/interrupt.h"
#include "runner/base/process/wire.h"
#include "runner/device/local_slot.h"

namespace clv::device::relay {
namespace {

namespace fs = std::filesystem;

constexpr double kPulseSeconds = 0.25;
// A connection may be lost with no sign on this side. If it was only idle, clverdict makes another.
constexpr double kIdleSeconds = 15 * 60;

// Some launchers give their command a terminal, which would echo bytes and change them.
void makeTerminalRaw() {
  termios settings{};
  if (tcgetattr(STDIN_FILENO, &settings) != 0) return;
  cfmakeraw(&settings);
  tcsetattr(STDIN_FILENO, TCSANOW, &settings);
}

class Relay {
 public:
  explicit Relay(void (*work)() noexcept) : work_(work) {}

  [[noreturn]] void serve() {
    stream_.sendText("\n" + std::string(kGreeting) + protocolVersion() + "\n");
    while (true) {
      auto order = process::decode<Order>(stream_.receive());
      Report report;
      try {
        std::visit([&](auto& specific) { obey(specific, report); }, order);
      } catch (const std::runtime_error& error) {
        report = {.failure = error.what()};
      }
      stream_.send(process::encode(report));
    }
  }

 private:
  void obey(const Open& order, Report& report) {
    // clverdict cannot see this machine's limits when it judges a failure.
    if (const std::optional<std::string> limit = process::tightResourceLimit())
      throw std::runtime_error(*limit + ", which may be too little for a driver. Raise that hard limit");
    for (const auto& [name, value] : order.variables) setenv(name.c_str(), value.c_str(), 0);
    if (order.hasNoSandbox) process::liftSandboxes();
    report.path = copies_.emplace().path();
    slot_.emplace(work_, order.setup, [this] { stayInTouch(); }).allowReading(report.path);
    report.variables = slot().variables();
    report.lacksSandbox = order.setup.loadedFiles && !order.hasNoSandbox && !process::areWorkersConfined();
  }

  void obey(const CopyFolder& order, Report& /*report*/) {
    const fs::path folder = copyOf(order.path);
    fs::remove_all(folder);
    fs::create_directories(folder);
    // A folder sorts before what it holds.
    for (const auto& [name, contents] : order.entries) {
      if (!contents) {
        fs::create_directory(folder / name);
      } else if (!(std::ofstream(folder / name, std::ios::binary) << *contents << std::flush)) {
        throw std::runtime_error("cannot write " + (folder / name).string());
      }
    }
  }

  void obey(const RequireFile& order, Report& report) {
    std::ifstream file(order.path, std::ios::binary);
    if (!fs::is_regular_file(order.path) ||
        std::string(std::istreambuf_iterator<char>(file), {}) != order.contents) {
      throw std::runtime_error(order.path +
                               " is missing or differs. A file that is included by its absolute path is not "
                               "copied; find it with -I");
    }
    report.needsRestart = slot().allowReading(order.path);
  }

  void obey(Start /*order*/, Report& report) {
    slot().start();
    report.path = slot().scratch();
  }

  void obey(Stop /*order*/, Report& /*report*/) { slot().stop(); }

  void obey(const NameFolder& order, Report& report) { report.path = slot().plainPathTo(copyOf(order.path)); }

  void obey(Ask& order, Report& report) {
    report.exchange = slot().exchange(std::move(order.request), order.limits);
    report.cpuSeconds = slot().cpuSeconds();
    if (const std::optional<std::string> lack = process::lackOfTemporaryRoom())
      throw std::runtime_error(*lack);
  }

  // clverdict sends nothing while it waits for a report, so any input is the end of the connection.
  void stayInTouch() {
    if (secondsSince(lastPulse_) < kPulseSeconds) return;
    lastPulse_ = Clock::now();
    if (stream_.hasInput()) throw process::BrokenStream(process::BrokenStream::Kind::Closed);
    stream_.pulse();
  }

  fs::path copyOf(const fs::path& path) const {
    if (!copies_) throw std::logic_error("the relay has not been opened");
    return copies_->path() / path.lexically_normal().relative_path();
  }

  LocalSlot& slot() {
    if (!slot_) throw std::logic_error("the relay has not been opened");
    return *slot_;
  }

  void (*work_)() noexcept;
  process::FrameStream stream_{STDIN_FILENO, STDOUT_FILENO, kIdleSeconds};
  Clock::time_point lastPulse_ = Clock::now();
  std::optional<process::ScratchFolder> copies_;  // of clverdict's folders, each under its whole path
  std::optional<LocalSlot> slot_;
};

}  // namespace

int serve(void (*work)() noexcept) {
  // However it ends, the worker and the folders go as the stack unwinds.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    std::signal(signal, [](int /*signal*/) { process::interrupt(); });
  std::signal(SIGPIPE, SIG_IGN);
  // A launcher may leave it ignored, and the way in which a worker died would be lost.
  std::signal(SIGCHLD, SIG_DFL);
  makeTerminalRaw();
  try {
    Relay(work).serve();
  } catch (const process::BrokenStream& broken) {
    if (broken.kind == process::BrokenStream::Kind::Closed) return 0;
    std::fputs(broken.kind == process::BrokenStream::Kind::Garbled
                   ? "clverdict-driver: its input was garbled\n"
                   : "clverdict-driver: it was left idle\n",
               stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "clverdict-driver: %s\n", error.what());
  }
  return 2;
}

}  // namespace clv::device::relay
