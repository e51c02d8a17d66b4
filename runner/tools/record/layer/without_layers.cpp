// The way in for a loader that has no layers, such as CUDA's.
//
// Named in OCL_ICD_FILENAMES, we are loaded as a driver, however the application came by its loader. We offer
// no platform. Instead we open the real drivers, and change the tables through which every loader calls them.
// At first only the making of a context is hooked. By the time of that call the loader has shown whether it
// has layers after all, and whatever else changes the tables has done so.
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "runner/base/text.h"
#include "runner/store/recording/layout.h"
#include "runner/tools/record/layer/dispatch.h"

namespace clv::record {
namespace {

struct WatchedDriver {
  decltype(Table::clCreateContext) createContext;
  decltype(Table::clCreateContextFromType) createContextFromType;
  size_t entries;
};

// An older driver's table is shorter.
size_t entriesOf(cl_platform_id platform) {
  const std::string version = textInfoOf(&Table::clGetPlatformInfo, platform, CL_PLATFORM_VERSION);
  const size_t last = version >= "OpenCL 3.0"   ? offsetof(Table, clCreateImageWithProperties)
                      : version >= "OpenCL 2.1" ? offsetof(Table, clCreateProgramWithIL)
                      : version >= "OpenCL 2.0" ? offsetof(Table, clSetKernelExecInfo)
                      : version >= "OpenCL 1.2" ? offsetof(Table, clCreateFromGLTexture)
                                                : offsetof(Table, clEnqueueCopyBufferRect);
  return last / sizeof(void*) + 1;
}

// A call that makes a context need not name its platform, so each driver gets hooks of its own.
constexpr size_t kMostDrivers = 16;
std::array<WatchedDriver, kMostDrivers> watchedDrivers;

template <size_t driver, auto original, class... Arguments>
cl_context makeContext(Arguments... arguments) {
  cl_context context = (watchedDrivers[driver].*original)(arguments...);
  if (context != nullptr) guarded([&] { patchDriverOf(context, watchedDrivers[driver].entries); });
  return context;
}

template <size_t driver = 0>
void hookContexts(Table& table, size_t index) {
  if (index == driver) {
    table.clCreateContext = makeContext<driver, &WatchedDriver::createContext>;
    table.clCreateContextFromType = makeContext<driver, &WatchedDriver::createContextFromType>;
  } else if constexpr (driver + 1 < kMostDrivers) {
    hookContexts<driver + 1>(table, index);
  }
}

// Those that Khronos's loader opens.
std::vector<std::string> driverLibraries() {
  const char* named = std::getenv("OCL_ICD_FILENAMES");
  const char* vendors = std::getenv("OCL_ICD_VENDORS");
  std::vector<std::string> libraries = text::split(named != nullptr ? named : "", ":");
  std::error_code ignored;
  for (const auto& entry :
       std::filesystem::directory_iterator(vendors != nullptr ? vendors : "/etc/OpenCL/vendors", ignored)) {
    if (entry.path().extension() != ".icd" || !entry.is_regular_file(ignored)) continue;
    guarded([&] {
      libraries.emplace_back(
          text::trimmed(store::recording::readPlainFile(std::filesystem::canonical(entry))));
    });
  }
  return libraries;
}

std::vector<cl_platform_id> platformsOf(const std::string& library) {
  void* handle = library.empty() ? nullptr : dlopen(library.c_str(), RTLD_NOW);
  if (handle == nullptr) return {};
  const auto addressOf =
      reinterpret_cast<void* (*)(const char*)>(dlsym(handle, "clGetExtensionFunctionAddress"));
  if (addressOf == nullptr) return {};
  const auto list = reinterpret_cast<decltype(Table::clGetPlatformIDs)>(addressOf("clIcdGetPlatformIDsKHR"));
  cl_uint count = 0;
  if (list == nullptr || list(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<cl_platform_id> platforms(count);
  if (list(count, platforms.data(), nullptr) != CL_SUCCESS) return {};
  return platforms;
}

void watchDrivers() {
  std::vector<const Table*> tables;
  for (const std::string& library : driverLibraries()) {
    for (cl_platform_id platform : platformsOf(library)) {
      Table* table = tableOf(platform);
      if (std::ranges::count(tables, table) > 0 || tables.size() == kMostDrivers) continue;
      const size_t entries = entriesOf(platform);
      if (!makeWritable(table, entries)) continue;
      watchedDrivers[tables.size()] = {table->clCreateContext, table->clCreateContextFromType, entries};
      hookContexts(*table, tables.size());
      tables.push_back(table);
    }
  }
}

}  // namespace
}  // namespace clv::record

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" void* clGetExtensionFunctionAddress(const char* /*name*/) {
  using namespace clv::record;
  // We are among the drivers that we open.
  static std::atomic<bool> wasCalled = false;
  if (!wasCalled.exchange(true) && joinRun()) guarded(watchDrivers);
  return nullptr;
}
