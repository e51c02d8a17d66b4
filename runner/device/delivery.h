// What a driver gets of a program.
#pragma once

#include <string>
#include <vector>

#include "runner/device/protocol.h"

namespace clv::device {

struct Delivery {
  BuildRequest::Form form = BuildRequest::Form::Source;
  std::vector<std::string> inputs;
  std::vector<std::string> options;  // a word each
  bool isReloaded = false;           // once it is built: from its binary, in a fresh worker
};

}  // namespace clv::device
