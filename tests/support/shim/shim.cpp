// A driver that forwards to a real one and, on request, goes wrong. Its variables start with
// CLVERDICT_SHIM_:
//
//   DRIVER         the real driver's library
//   FAULT          one of those below
//   MATCH          only programs whose source has this text
//   ROUTE          only programs that came by this route: source, spirv, binary or link
//   REFUSED_OPTION a build fails if its options have this text, whatever the fault
//   FROM           only launches with at least this many work-items in their first dimension
//   ONCE           a path: the fault happens only if it does not exist, and creates it
//   PROBES         if set, the fault also strikes kernels with `clverdict_probe` in their name
//   PREAMBLE       text before every source, to stand for a compiler with other predefined names
//   REPLACE, WITH  the first place in a source that has the one text gets the other
//   SEED           varies the choice of `corrupt`
//   STALL          a kernel whose launch blocks for ever; with ONCE, only after that fault
//   MARK           a path, made a link to the process id of a worker that hangs
//
// The faults:
//
//   corrupt[:MASK]           one 32-bit word that a launch changed is XORed with MASK, or with random bits
//   ulps:N                   each changed word that is a normal float moves N ulps away from zero
//   stray                    a bit flips at the end of the last memory argument
//   chatter                  a launch prints a line of its own
//   crash, kill, spin, hang  a launch raises SIGSEGV or SIGKILL, loops or blocks; with -build, a build does
//   refuse, no-resources     a launch returns CL_INVALID_OPERATION or CL_OUT_OF_RESOURCES
//   refuse-build             a build fails
//   no-queue                 no command queue can be made; with ONCE, the first call is spared
//   short-copy               a copy between buffers leaves out its last byte
//   no-profiling, ticks:N    events have no times, or each says that it took N nanoseconds
//   crash-listing            the process aborts when its platforms are listed
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace {

std::string setting(const std::string& name) {
  const char* value = std::getenv(("CLVERDICT_SHIM_" + name).c_str());
  return value != nullptr ? value : "";
}

struct Object {
  size_t bytes = 0;
  std::array<size_t, 3> region{};  // zeros for a buffer
};

struct Shim {
  void* (*realAddressOf)(const char*) = nullptr;
  cl_icd_dispatch real{};
  std::string source;  // of the latest program, or its other bytes
  std::string route;   // by which it came
  std::map<cl_mem, Object> objects;
  std::vector<cl_mem> arguments;  // of the next launch
} shim;

// Whether to show this fault now. The fault's setting may go on with a colon and a number.
bool strikes(const std::string& fault) {
  const std::string chosen = setting("FAULT"), once = setting("ONCE");
  if (chosen.substr(0, chosen.find(':')) != fault) return false;
  if (setting("PROBES").empty() && shim.source.find("clverdict_probe") != std::string::npos) return false;
  if (shim.source.find(setting("MATCH")) == std::string::npos) return false;
  if (const std::string route = setting("ROUTE"); !route.empty() && route != shim.route) return false;
  return once.empty() || close(open(once.c_str(), O_CREAT | O_EXCL | O_WRONLY, 0600)) == 0;
}

uint32_t faultNumber() {
  const std::string chosen = setting("FAULT");
  const size_t colon = chosen.find(':');
  return colon == std::string::npos ? 0 : std::stoll(chosen.substr(colon + 1), nullptr, 0);
}

using Words = std::vector<uint32_t>;
constexpr std::array<size_t, 3> kOrigin{};

Words load(cl_command_queue queue, cl_mem memory) {
  const Object& object = shim.objects[memory];
  Words words((object.bytes + 3) / 4);
  if (object.region[0] == 0) {
    shim.real.clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, object.bytes, words.data(), 0, nullptr, nullptr);
  } else {
    shim.real.clEnqueueReadImage(queue, memory, CL_TRUE, kOrigin.data(), object.region.data(), 0, 0,
                                 words.data(), 0, nullptr, nullptr);
  }
  return words;
}

void store(cl_command_queue queue, cl_mem memory, const Words& words) {
  const Object& object = shim.objects[memory];
  if (object.region[0] == 0) {
    shim.real.clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, object.bytes, words.data(), 0, nullptr,
                                   nullptr);
  } else {
    shim.real.clEnqueueWriteImage(queue, memory, CL_TRUE, kOrigin.data(), object.region.data(), 0, 0,
                                  words.data(), 0, nullptr, nullptr);
  }
}

std::vector<Words> loadArguments(cl_command_queue queue) {
  std::vector<Words> contents;
  contents.reserve(shim.arguments.size());
  for (cl_mem memory : shim.arguments) contents.push_back(load(queue, memory));
  return contents;
}

void spoilOutputs(cl_command_queue queue, const std::vector<Words>& before) {
  std::vector<Words> after = loadArguments(queue);
  std::vector<uint32_t*> changed;
  for (size_t object = 0; object < after.size(); ++object) {
    for (size_t i = 0; i < after[object].size(); ++i) {
      if (after[object][i] != before[object][i]) changed.push_back(&after[object][i]);
    }
  }
  if (changed.empty()) return;
  if (strikes("corrupt")) {
    // A retry must meet the same fault, so the choice depends on nothing but the program and the launch.
    std::mt19937_64 random(std::hash<std::string>()(setting("SEED") + shim.source) + changed.size());
    uint32_t& word = *changed[random() % changed.size()];
    word ^= faultNumber() != 0 ? faultNumber() : random() % UINT32_MAX + 1;
  } else if (strikes("ulps")) {
    for (uint32_t* word : changed) {
      float value = 0;
      std::memcpy(&value, word, sizeof value);
      if (std::isnormal(value)) *word += faultNumber();
    }
  } else if (strikes("stray")) {
    after.back().back() ^= 1;
  } else {
    return;
  }
  for (size_t object = 0; object < after.size(); ++object)
    store(queue, shim.arguments[object], after[object]);
}

[[noreturn]] void neverReturn(bool spins) {
  if (const std::string mark = setting("MARK"); !mark.empty())
    symlink(std::to_string(getpid()).c_str(), mark.c_str());
  while (true) spins ? getppid() : pause();
}

void stallIfAsked(cl_kernel kernel) {
  const std::string chosen = setting("STALL"), once = setting("ONCE");
  if (chosen.empty() || (!once.empty() && access(once.c_str(), F_OK) != 0)) return;
  std::array<char, 256> name{};
  shim.real.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  if (chosen == name.data()) neverReturn(false);
}

// `stage` is "" for a launch and "-build" for a build.
void breakDownIfAsked(const std::string& stage) {
  if (strikes("crash" + stage)) {
    std::fputs("shim: about to crash \x1b[31m\xff\n", stderr);
    std::signal(SIGSEGV, SIG_DFL);
    std::raise(SIGSEGV);
  }
  if (strikes("kill" + stage)) std::raise(SIGKILL);
  const bool spins = strikes("spin" + stage);
  if (spins || strikes("hang" + stage)) neverReturn(spins);
}

cl_command_queue createQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                             cl_int* status) {
  const bool isSpared = setting("FAULT") != "no-queue" || (!setting("ONCE").empty() && strikes("no-queue"));
  if (isSpared) return shim.real.clCreateCommandQueue(context, device, properties, status);
  if (status != nullptr) *status = CL_DEVICE_NOT_AVAILABLE;
  return nullptr;
}

cl_program createProgram(cl_context context, cl_uint count, const char** strings, const size_t* lengths,
                         cl_int* status) {
  shim.source.clear();
  shim.route = "source";
  for (cl_uint i = 0; i < count; ++i)
    shim.source.append(strings[i],
                       lengths != nullptr && lengths[i] != 0 ? lengths[i] : std::strlen(strings[i]));
  std::string whole = setting("PREAMBLE") + shim.source;
  if (const std::string old = setting("REPLACE"); !old.empty() && whole.find(old) != std::string::npos)
    whole.replace(whole.find(old), old.size(), setting("WITH"));
  const char* text = whole.c_str();
  const size_t length = whole.size();
  return shim.real.clCreateProgramWithSource(context, 1, &text, &length, status);
}

cl_program loadBinary(cl_context context, cl_uint count, const cl_device_id* devices, const size_t* sizes,
                      const unsigned char** binaries, cl_int* statuses, cl_int* status) {
  // It shows only if this process has not built the program itself.
  shim.route = shim.source.empty() ? "binary" : "source";
  shim.source.assign(reinterpret_cast<const char*>(*binaries), *sizes);
  return shim.real.clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, status);
}

cl_program loadModule(cl_context context, const void* module, size_t size, cl_int* status) {
  shim.route = "spirv";
  shim.source.assign(static_cast<const char*>(module), size);
  return shim.real.clCreateProgramWithIL(context, module, size, status);
}

cl_program linkProgram(cl_context context, cl_uint count, const cl_device_id* devices, const char* options,
                       cl_uint objectCount, const cl_program* objects, void (*notify)(cl_program, void*),
                       void* data, cl_int* status) {
  shim.route = "link";
  if (!strikes("refuse-build"))
    return shim.real.clLinkProgram(context, count, devices, options, objectCount, objects, notify, data,
                                   status);
  *status = CL_LINK_PROGRAM_FAILURE;
  return nullptr;
}

cl_int buildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                    void (*notify)(cl_program, void*), void* data) {
  breakDownIfAsked("-build");
  if (strikes("refuse-build")) return CL_BUILD_PROGRAM_FAILURE;
  const std::string refused = setting("REFUSED_OPTION");
  if (!refused.empty() && options != nullptr && std::strstr(options, refused.c_str()) != nullptr &&
      shim.source.find("clverdict_probe") == std::string::npos)
    return CL_BUILD_PROGRAM_FAILURE;
  return shim.real.clBuildProgram(program, count, devices, options, notify, data);
}

cl_mem createBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* status) {
  cl_mem memory = shim.real.clCreateBuffer(context, flags, size, host, status);
  if (memory != nullptr) shim.objects[memory] = {size};
  return memory;
}

cl_mem createImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                   const cl_image_desc* shape, void* host, cl_int* status) {
  cl_mem memory = shim.real.clCreateImage(context, flags, format, shape, host, status);
  if (memory == nullptr) return memory;
  const bool rowsAreLayers = shape->image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  const bool slicesAreLayers = shape->image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  Object& object = shim.objects[memory];
  object.region = {shape->image_width, rowsAreLayers ? shape->image_array_size : shape->image_height,
                   slicesAreLayers ? shape->image_array_size : shape->image_depth};
  shim.real.clGetImageInfo(memory, CL_IMAGE_ELEMENT_SIZE, sizeof object.bytes, &object.bytes, nullptr);
  for (size_t& extent : object.region) object.bytes *= extent = std::max<size_t>(extent, 1);
  return memory;
}

cl_int releaseObject(cl_mem memory) {
  shim.objects.erase(memory);
  std::erase(shim.arguments, memory);
  return shim.real.clReleaseMemObject(memory);
}

cl_int setArgument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  cl_mem memory = nullptr;
  if (value != nullptr && size == sizeof(cl_mem)) std::memcpy(&memory, value, size);
  if (shim.objects.contains(memory)) {
    std::erase(shim.arguments, memory);
    shim.arguments.push_back(memory);
  }
  return shim.real.clSetKernelArg(kernel, index, size, value);
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
              const size_t* global, const size_t* local, cl_uint waits, const cl_event* waitList,
              cl_event* event) {
  stallIfAsked(kernel);
  const bool isLargeEnough = global[0] >= std::strtoull(setting("FROM").c_str(), nullptr, 0);
  if (setting("FAULT").empty() || !isLargeEnough) {
    shim.arguments.clear();
    return shim.real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, waitList,
                                            event);
  }
  breakDownIfAsked("");
  if (strikes("refuse")) return CL_INVALID_OPERATION;
  if (strikes("no-resources")) return CL_OUT_OF_RESOURCES;
  if (strikes("chatter")) std::puts("shim: not from the kernel");
  const std::vector<Words> before = loadArguments(queue);
  const cl_int status = shim.real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                                         waits, waitList, event);
  if (status == CL_SUCCESS && shim.real.clFinish(queue) == CL_SUCCESS) spoilOutputs(queue, before);
  shim.arguments.clear();
  return status;
}

cl_int copyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t fromOffset, size_t toOffset,
                  size_t bytes, cl_uint waits, const cl_event* waitList, cl_event* event) {
  if (setting("FAULT") == "short-copy") --bytes;
  return shim.real.clEnqueueCopyBuffer(queue, from, to, fromOffset, toOffset, bytes, waits, waitList, event);
}

cl_int profileEvent(cl_event event, cl_profiling_info name, size_t size, void* value, size_t* written) {
  if (setting("FAULT") == "no-profiling") return CL_PROFILING_INFO_NOT_AVAILABLE;
  if (!strikes("ticks")) return shim.real.clGetEventProfilingInfo(event, name, size, value, written);
  *static_cast<cl_ulong*>(value) = name == CL_PROFILING_COMMAND_END ? faultNumber() : 0;
  return CL_SUCCESS;
}

// Each object of a driver starts with a pointer to the table through which the loader calls it.
void patchTableOf(cl_platform_id platform) {
  cl_icd_dispatch* table = *reinterpret_cast<cl_icd_dispatch**>(platform);
  if (table->clBuildProgram == buildProgram) return;
  std::memcpy(&shim.real, table, offsetof(cl_icd_dispatch, clCreateCommandQueueWithProperties));
  const size_t intoPage = reinterpret_cast<uintptr_t>(table) % getpagesize();
  mprotect(reinterpret_cast<char*>(table) - intoPage, intoPage + sizeof *table, PROT_READ | PROT_WRITE);
  table->clCreateCommandQueue = createQueue;
  table->clCreateProgramWithSource = createProgram;
  table->clCreateProgramWithBinary = loadBinary;
  table->clLinkProgram = linkProgram;
  // The table of an older driver ends sooner.
  if (setting("ROUTE") == "spirv")
    shim.real.clCreateProgramWithIL = std::exchange(table->clCreateProgramWithIL, loadModule);
  table->clBuildProgram = buildProgram;
  table->clCreateBuffer = createBuffer;
  table->clCreateImage = createImage;
  table->clReleaseMemObject = releaseObject;
  table->clSetKernelArg = setArgument;
  table->clEnqueueNDRangeKernel = launch;
  table->clEnqueueCopyBuffer = copyBuffer;
  table->clGetEventProfilingInfo = profileEvent;
}

cl_int listPlatforms(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  if (setting("FAULT") == "crash-listing") std::abort();
  const auto list = reinterpret_cast<decltype(&listPlatforms)>(shim.realAddressOf("clIcdGetPlatformIDsKHR"));
  const cl_int status = list(capacity, platforms, count);
  if (status == CL_SUCCESS && platforms != nullptr) patchTableOf(platforms[0]);
  return status;
}

cl_int describePlatform(cl_platform_id platform, cl_platform_info name, size_t size, void* value,
                        size_t* written) {
  return shim.real.clGetPlatformInfo(platform, name, size, value, written);
}

}  // namespace

extern "C" void* clGetExtensionFunctionAddress(const char* name) {
  if (shim.realAddressOf == nullptr) {
    void* library = dlopen(setting("DRIVER").c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (library == nullptr || setting("DRIVER").empty()) return nullptr;
    shim.realAddressOf =
        reinterpret_cast<void* (*)(const char*)>(dlsym(library, "clGetExtensionFunctionAddress"));
  }
  if (std::strcmp(name, "clIcdGetPlatformIDsKHR") == 0) return reinterpret_cast<void*>(listPlatforms);
  if (std::strcmp(name, "clGetPlatformInfo") == 0) return reinterpret_cast<void*>(describePlatform);
  return shim.realAddressOf(name);
}
