// How a request to a driver ended.
#pragma once

#include <string>
#include <variant>

#include "runner/device/protocol.h"
#include "runner/model/why.h"

namespace clv::device {

struct Answer {
  Why trouble;  // nothing, a Refusal, a Death, an Overrun, or the Lack of a binary
  Reply reply;
  std::string standardOutput, standardError;
  bool wasFirst = false;    // for its worker, which had to load the driver too
  bool isOfReload = false;  // the driver had built the source, and was given its own binary

  bool done() const { return std::holds_alternative<std::monostate>(trouble); }
  const Refusal* refusal() const { return std::get_if<Refusal>(&trouble); }
  bool workerLost() const {
    return std::holds_alternative<Death>(trouble) || std::holds_alternative<Overrun>(trouble);
  }
};

}  // namespace clv::device
