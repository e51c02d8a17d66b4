// Reads a launch's memory as it will be when the launch starts: in its queue, and after the same events.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runner/tools/record/layer/outline.h"

namespace clv::record {

class Snapshot {
 public:
  enum class State : uint8_t { Pending, Done, Failed };

  // Enqueues the reads, and waits for nothing. It must not be destroyed while it is pending.
  Snapshot(const Outline& outline, cl_command_queue queue, std::span<const cl_event> after);
  ~Snapshot();
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;

  // Of all the snapshots in this process.
  static uint64_t heldBytes();

  State state() const;
  cl_event lastRead() const { return last_; }
  const std::vector<std::string>& contents() const { return contents_; }

 private:
  // Each command waits for the one before, so the last one's event stands for all, in any queue.
  template <class Function, class... Arguments>
  bool enqueue(Function Table::*function, Arguments... arguments);
  bool read(const Piece& piece);

  cl_command_queue queue_;
  std::vector<cl_event> after_;
  cl_event last_ = nullptr;
  std::vector<cl_mem> copies_;
  bool isComplete_ = true;
  std::vector<std::string> contents_;
};

}  // namespace clv::record
