// The child's side of the channel.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace clv::process {

// A socket that carries messages, each after its length.
constexpr int kChannel = 3;
// The rules of its sandbox, if it has one.
constexpr int kSandboxRules = 4;
using MessageLength = uint64_t;

// Answers requests until the parent closes the channel, then ends the process.
[[noreturn]] void serve(const std::function<std::string(const std::string& request)>& answer);

}  // namespace clv::process
