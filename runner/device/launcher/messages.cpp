#include "runner/device/launcher/messages.h"

#include <sstream>

#include "runner/base/process/frames.h"
#include "runner/base/process/shape.h"
#include "runner/device/protocol.h"

namespace cereal {

CLVERDICT_FIELDS(clv::process::Limits, cpuSeconds, blockedSeconds, residentBytes)
CLVERDICT_FIELDS(clv::process::Death, signal, exitStatus)
CLVERDICT_FIELDS(clv::process::Overrun, limit, amount)
CLVERDICT_FIELDS(clv::process::Exchange, reply, death, overrun, standardOutput, standardError)
CLVERDICT_FIELDS(clv::device::WorkerSetup, library, threads, loadedFiles)
CLVERDICT_FIELDS(clv::device::relay::Open, setup, hasNoSandbox, variables)
CLVERDICT_FIELDS(clv::device::relay::CopyFolder, path, entries)
CLVERDICT_FIELDS(clv::device::relay::RequireFile, path, contents)
CLVERDICT_FIELDS(clv::device::relay::NameFolder, path)
CLVERDICT_FIELDS(clv::device::relay::Ask, request, limits)
CLVERDICT_FIELDS(clv::device::relay::Report, failure, path, variables, lacksSandbox, needsRestart, exchange,
                 cpuSeconds)

template <class Archive>
void serialize(Archive& /*archive*/, clv::device::relay::Start& /*order*/) {}
template <class Archive>
void serialize(Archive& /*archive*/, clv::device::relay::Stop& /*order*/) {}

}  // namespace cereal

namespace clv::process {

template std::string encode(const device::relay::Order&);
template std::string encode(const device::relay::Report&);
template device::relay::Order decode(const std::string&);
template device::relay::Report decode(const std::string&);

}  // namespace clv::process

namespace clv::device::relay {

std::string protocolVersion() {
  // Raise it when the frames change, or the meaning of a message whose shape stays.
  constexpr int kNumber = 1;
  using process::shapeOf;
  const std::string shapes = shapeOf<Order>() + shapeOf<Report>() + shapeOfWorkerMessages();
  std::ostringstream version;
  version << kNumber << '.' << std::hex << (process::checksumOf(shapes) >> 32);
  return version.str();
}

}  // namespace clv::device::relay
