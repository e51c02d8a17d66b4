#include "runner/tools/bench/harness.h"

#include <dlfcn.h>

#include <stdexcept>

#include "runner/base/process/child.h"

namespace clv::bench {

Harness& loadHarness() {
  void* module = dlopen(process::siblingExecutable("clverdict-benchmark.so").c_str(), RTLD_NOW);
  void* entry = module != nullptr ? dlsym(module, "clverdictHarness") : nullptr;
  if (entry == nullptr) throw std::runtime_error(std::string("cannot load Google Benchmark: ") + dlerror());
  return *reinterpret_cast<decltype(&clverdictHarness)>(entry)();
}

}  // namespace clv::bench
