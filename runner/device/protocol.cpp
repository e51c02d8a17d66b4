#include "runner/device/protocol.h"

#include "runner/base/process/shape.h"
#include "runner/model/wire_fields.h"

namespace cereal {

CLVERDICT_FIELDS(clv::DeviceDescription, index, platform, platformVersion, name, vendor, type, version,
                 driverVersion, profile, computeUnits, cacheBytes, isBigEndian, hasLinker, spirvVersions)
CLVERDICT_FIELDS(clv::device::ListRequest, library)
CLVERDICT_FIELDS(clv::device::BuildRequest, device, inputs, options, form, returnsBinary)
CLVERDICT_FIELDS(clv::device::LimitsRequest, kernel, groupSizes, steps)
CLVERDICT_FIELDS(clv::device::BatchRequest::Region, offset, bytes)
CLVERDICT_FIELDS(clv::device::BatchRequest, memory, outputs, inputs, filler, workItems)
CLVERDICT_FIELDS(clv::device::StageRequest, trial, copies, resets)
CLVERDICT_FIELDS(clv::device::TimeRequest, runs, launches, copyToRead)
CLVERDICT_FIELDS(clv::device::TransferRequest, device, way, pageLocked, bytes, runs)
CLVERDICT_FIELDS(clv::device::RunTimes, running, queued, host)
CLVERDICT_FIELDS(clv::Refusal, call, error, lacksResources, beforeAnyProgram, message)
CLVERDICT_FIELDS(clv::device::Reply, refusal, internalError, log, devices, limits, memory, times,
                 firstWrongByte, loadedFiles, binary)

}  // namespace cereal

namespace clv::process {

template std::string encode(const device::Request&);
template std::string encode(const device::Reply&);
template device::Request decode(const std::string&);
template device::Reply decode(const std::string&);

}  // namespace clv::process

std::string clv::device::shapeOfWorkerMessages() {
  return process::shapeOf<Request>() + process::shapeOf<Reply>();
}
