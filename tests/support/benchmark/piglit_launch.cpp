#include "tests/support/benchmark/piglit_launch.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

#include "runner/base/text.h"

namespace clv::benchmark {
namespace {

using Kind = Argument::Kind;

uint64_t wordAt(const Bytes& bytes, size_t offset) {
  uint64_t word = 0;
  std::memcpy(&word, bytes.data() + offset, std::min(sizeof word, bytes.size() - offset));
  return word;
}

std::optional<std::string> argumentText(const Argument& argument, const Trial& trial) {
  constexpr size_t kWord = sizeof(uint64_t);
  if (argument.kind == Kind::Memory) {
    if (!argument.view.isWhole()) return std::nullopt;
    const MemoryObject& object = trial.memory[argument.view.object];
    if (object.image) return std::nullopt;
    return fmt::format("buffer ulong[{}] repeat {:#x}", (object.contents.size() + kWord - 1) / kWord,
                       wordAt(object.contents, 0));
  }
  const size_t size = argument.value.size();
  if (argument.kind != Kind::Value || !std::has_single_bit(size) || size > kMaxLanes * kWord)
    return std::nullopt;
  std::string text = nameOf(ValueType{unsignedOfBits(8 * std::min(size, kWord)),
                                      static_cast<uint8_t>(std::max<size_t>(size / kWord, 1))});
  for (size_t offset = 0; offset < size; offset += kWord)
    text += fmt::format(" {:#x}", wordAt(argument.value, offset));
  return text;
}

}  // namespace

std::string piglitLaunch(const std::vector<std::string>& options, const Trial* trial) {
  std::string build = "[config]\nname: baseline\nbuild_options: " + text::join(options, " ") + "\n";
  if (trial == nullptr) return build;
  const Launch& launch = trial->launches.front();
  const NDRange& range = launch.range;
  std::string test = fmt::format(
      "\n[test]\nname: launch\nkernel_name: {}\ndimensions: {}\nglobal_size: {}\nlocal_size: {}\n",
      launch.kernel, range.dimensions, fmt::join(range.global, " "), fmt::join(range.local, " "));
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    const std::optional<std::string> argument = argumentText(launch.arguments[i], *trial);
    if (!argument) return build;
    test += fmt::format("arg_in: {} {}\n", i, *argument);
  }
  return build + test;
}

}  // namespace clv::benchmark
