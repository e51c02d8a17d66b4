// What one thread judges with: a worker for the reference, and a session on each device.
#pragma once

#include <deque>
#include <vector>

#include "runner/session/session.h"

namespace clv::session {

using Targets = std::deque<Target>;

Targets targetsOf(const std::vector<Device>& devices);
std::vector<Device> devicesOf(const Targets& targets);

// Its workers die with the thread that started them.
struct Job {
  // The targets must outlive it.
  Job(Targets& targets, const Settings& settings);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  void dismissWorkers();

  planner::Planner planner;
  std::deque<Session> sessions;  // by device
};

}  // namespace clv::session
