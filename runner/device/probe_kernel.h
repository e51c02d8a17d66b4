// What the probes share: a kernel that works on one buffer, as a single work-group.
#pragma once

#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "runner/device/probes.h"

namespace clv::device {

constexpr const char* kProbe = "clverdict_probe";

// These three throw ProbeFailure.
inline void buildProbe(Driver& driver, const std::string& source, const std::vector<std::string>& options,
                       double seconds) {
  if (Answer answer = driver.build(source, options, seconds); !answer.done())
    throw ProbeFailure{Phase::Build, std::move(answer)};
}

inline Bytes runProbe(Driver& driver, const Bytes& contents, uint64_t workItems, double seconds) {
  const NDRange range{.global = {workItems, 1, 1}, .local = {workItems, 1, 1}};
  Answer answer = driver.ask(
      Trial{.memory = {{contents}}, .launches = {{kProbe, range, {{.kind = Argument::Kind::Memory}}}}},
      seconds);
  if (answer.done()) return std::move(answer.reply.memory.at(0));
  driver.replaceWorker();
  throw ProbeFailure{Phase::Launch, std::move(answer)};
}

inline void requireSound(bool isSound) {
  if (!isSound) throw ProbeFailure{Phase::Launch};
}

template <class Word>
Word wordAt(const Bytes& bytes, size_t index) {
  Word word = 0;
  std::memcpy(&word, bytes.data() + index * sizeof word, sizeof word);
  return word;
}

}  // namespace clv::device
