// What clverdict and the relay say to each other.
//
// A launcher does not start a worker itself, but the relay: `clverdict-driver --relay`, which never loads a
// driver. The relay starts workers as clverdict does on its own machine, and holds them to their limits. So
// it sees their CPU time, their signals and their standard streams, none of which a launcher would pass on
// faithfully. It first writes a line of greeting, and then answers each Order with a Report, in frames.
// When its input ends, it ends with its worker.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "runner/device/worker_slot.h"

namespace clv::device::relay {

constexpr std::string_view kFlag = "--relay";
// The greeting is this and protocolVersion(), in every release.
constexpr std::string_view kGreeting = "clverdict-driver speaks protocol ";

// "1.c0ffee12": a number, and the checksum of the shapes of all messages, the worker's too.
std::string protocolVersion();

// The first order.
struct Open {
  WorkerSetup setup;
  bool hasNoSandbox = false;
  Variables variables;  // for the driver, unless the other side sets them
};

// Replaces the relay's copy of one of our folders.
struct CopyFolder {
  std::string path;
  std::map<std::string, std::optional<std::string>> entries;  // by relative path; a folder has no contents
};

// A source names this file by its absolute path, so no copy will do.
struct RequireFile {
  std::string path, contents;
};

// These four are the methods of a WorkerSlot.
struct Start {};
struct Stop {};
struct NameFolder {
  std::string path;
};
struct Ask {
  std::string request;
  process::Limits limits;
};

using Order = std::variant<Open, CopyFolder, RequireFile, Start, Stop, NameFolder, Ask>;

struct Report {
  std::string failure;  // the relay's own, or its machine's
  // After Open, the folder under which our paths are copied; after Start, the worker's scratch folder; after
  // NameFolder, the name.
  std::string path;
  Variables variables;         // after Open
  bool lacksSandbox = false;   // likewise
  bool needsRestart = false;   // after RequireFile
  process::Exchange exchange;  // after Ask
  double cpuSeconds = 0;       // likewise
};

}  // namespace clv::device::relay
