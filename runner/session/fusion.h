// Many generated cases as one kernel, for drivers that spend most of their time on each kernel and little on
// its code.
//
// Each case's kernel becomes a function, and one new kernel calls the function that its last argument
// chooses. So a case keeps its own launches, and the reference reads it as it was written.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "reference/plan/trial.h"
#include "runner/model/case.h"

namespace clv::session {

class Fusion {
 public:
  static constexpr const char* kKernel = "clverdict_fused";

  // Nothing unless several of them take only buffers of vectors, work alone, and have one local size.
  static std::optional<Fusion> of(std::span<const Case* const> cases);

  // Of all the cases, fused or not.
  const std::string& source() const { return source_; }
  bool has(const std::string& kernel) const { return choices_.contains(kernel); }
  // For a trial of a kernel that it has.
  Trial adapt(Trial trial) const;

 private:
  std::string source_;
  std::map<std::string, uint32_t> choices_;  // by kernel
  size_t buffers_ = 0;
};

}  // namespace clv::session
