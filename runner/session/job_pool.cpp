#include "runner/session/job_pool.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "runner/session/work_queue.h"

namespace clv::session {
namespace {

bool isFor(const Batch& batch, const Session& session) {
  const std::optional<Case::Earlier>& earlier = batch.front().earlier;
  return !earlier || earlier->devices.empty() ||
         std::count(earlier->devices.begin(), earlier->devices.end(), session.target().index()) > 0;
}

std::vector<Record> judgeOnEachDevice(Job& job, const WorkQueue::Task& task, const Settings& settings,
                                      WorkQueue& queue) {
  const Batch& batch = task.batch();
  std::vector<Record> all;
  PlanStore plans;
  Policy policy = settings;
  if (settings.jobs > 1)
    policy.handOff = [&](size_t device, Case each) { queue.handOff(task, device, std::move(each)); };
  for (auto session = job.sessions.begin(); session != job.sessions.end(); ++session) {
    const size_t device = session->target().index();
    if (!isFor(batch, *session) || task.device.value_or(device) != device) continue;
    if (settings.noCache) plans = {};
    policy.keepsEveryPlan = std::any_of(session + 1, job.sessions.end(), [&](const Session& later) {
      return later.target().profile() == session->target().profile();
    });
    for (Record& record : session->judge(batch, policy, plans)) all.push_back(std::move(record));
  }
  return all;
}

void work(Job& job, const Settings& settings, WorkQueue& queue, std::optional<WorkQueue::Task> task) {
  try {
    if (!task) task = queue.take();
    for (; task; task = queue.take()) queue.finish(*task, judgeOnEachDevice(job, *task, settings, queue));
  } catch (...) {
    queue.fail(std::current_exception());
  }
}

}  // namespace

JobPool::JobPool(const std::vector<Device>& devices, Settings settings)
    : settings_(std::move(settings)), targets_(targetsOf(devices)), first_(targets_, settings_) {
  for (Session& session : first_.sessions) session.probeDevice();
}

std::string JobPool::fingerprint(const Batch& batch, const EarlierIncludes& earlier) {
  std::vector<Record> records;
  for (Session& session : first_.sessions) {
    if (!mayIncludeFiles(batch) || !isFor(batch, session)) continue;
    for (const Case& each : session.open(batch, settings_.selection).cases)
      records.push_back({.program = each.program});
  }
  return fingerprintOf(batch, records, earlier.reread(batch));
}

bool JobPool::run(source::Batches& batches, const Listener& listener) {
  WorkQueue queue(batches, listener, settings_.jobs);
  std::optional<WorkQueue::Task> task = queue.take();
  {
    std::vector<std::jthread> others;
    for (unsigned number = 1; number < settings_.jobs; ++number) {
      others.emplace_back([&] {
        Job job(targets_, settings_);
        work(job, settings_, queue, std::nullopt);
      });
    }
    work(first_, settings_, queue, std::move(task));
    first_.dismissWorkers();
  }
  return queue.close();
}

}  // namespace clv::session
