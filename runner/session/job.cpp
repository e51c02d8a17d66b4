#include "runner/session/job.h"

#include "runner/device/devices.h"

namespace clv::session {

Targets targetsOf(const std::vector<Device>& devices) {
  Targets targets;
  for (const Device& device : devices) targets.emplace_back(device, targets.size());
  return targets;
}

std::vector<Device> devicesOf(const Targets& targets) {
  std::vector<Device> devices;
  devices.reserve(targets.size());
  for (const Target& target : targets) devices.push_back(target.device());
  return devices;
}

Job::Job(Targets& targets, const Settings& settings) : planner(settings.cache) {
  for (Target& target : targets)
    sessions.emplace_back(target, planner, device::driverOf(target.device()), settings.timeoutSeconds);
}

void Job::dismissWorkers() {
  for (Session& session : sessions) session.dismissWorkers();
}

}  // namespace clv::session
