// An argument's contents as a list of values, which no seed and no other argument can change.
#pragma once

#include <string>
#include <vector>

#include "runner/tools/repro/evidence.h"

namespace clv::repro {

// What becomes of an application's data, which may be megabytes while the launch is large.
enum class Data : uint8_t { LeaveInFiles, Spell };

// The launch of the evidence's trial, byte for byte. Lengths of buffers are fixed as in its case.
LaunchSpec spelledOut(const Evidence& evidence, Data data);

// For a kernel whose parameters, or their structs, have lost members since `spec` was made.
LaunchSpec refitted(const LaunchSpec& spec, const std::vector<ir::Parameter>& before,
                    const std::vector<ir::Parameter>& after);

// The length of the shortest start of `items` that gives them all when it is repeated.
template <class Item>
size_t periodOf(const std::vector<Item>& items) {
  std::vector<size_t> border(items.size());  // as in the search of Knuth, Morris and Pratt
  for (size_t i = 1; i < items.size(); ++i) {
    size_t length = border[i - 1];
    while (length > 0 && items[i] != items[length]) length = border[length - 1];
    border[i] = length + (items[i] == items[length] ? 1 : 0);
  }
  return items.empty() ? 0 : items.size() - border.back();
}

}  // namespace clv::repro
