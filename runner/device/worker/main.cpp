// clverdict-driver: the process that holds a driver, and the only one that calls OpenCL.
#include <dlfcn.h>

#include <map>

#include <link.h>
#include <filesystem>
#include "runner/base/process/serve.h"
#include "runner/base/process/wire.h"
#include "runner/device/protocol.h"
#include "runner/device/worker/batches.h"
#include "runner/device/worker/describe.h"
#include "runner/device/worker/programs.h"
#include "runner/device/worker/relay.h"
#include "runner/device/worker/stage.h"
#include "runner/device/worker/transfers.h"
#include "runner/device/worker/trial.h"

namespace clv::device {
namespace {

std::string errorName(cl_int code) {
#define NAMED(error) \
  { error, #error }
  static const std::map<cl_int, const char*> kNames{NAMED(CL_DEVICE_NOT_AVAILABLE),
                                                    NAMED(CL_COMPILER_NOT_AVAILABLE),
                                                    NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
                                                    NAMED(CL_OUT_OF_RESOURCES),
                                                    NAMED(CL_OUT_OF_HOST_MEMORY),
                                                    NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED),
                                                    NAMED(CL_BUILD_PROGRAM_FAILURE),
                                                    NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET),
                                                    NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
                                                    NAMED(CL_INVALID_VALUE),
                                                    NAMED(CL_INVALID_DEVICE),
                                                    NAMED(CL_INVALID_CONTEXT),
                                                    NAMED(CL_INVALID_COMMAND_QUEUE),
                                                    NAMED(CL_INVALID_MEM_OBJECT),
                                                    NAMED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
                                                    NAMED(CL_INVALID_IMAGE_SIZE),
                                                    NAMED(CL_INVALID_SAMPLER),
                                                    NAMED(CL_INVALID_BUILD_OPTIONS),
                                                    NAMED(CL_INVALID_PROGRAM),
                                                    NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
                                                    NAMED(CL_INVALID_KERNEL_NAME),
                                                    NAMED(CL_INVALID_KERNEL_DEFINITION),
                                                    NAMED(CL_INVALID_KERNEL),
                                                    NAMED(CL_INVALID_ARG_INDEX),
                                                    NAMED(CL_INVALID_ARG_VALUE),
                                                    NAMED(CL_INVALID_ARG_SIZE),
                                                    NAMED(CL_INVALID_KERNEL_ARGS),
                                                    NAMED(CL_INVALID_WORK_DIMENSION),
                                                    NAMED(CL_INVALID_WORK_GROUP_SIZE),
                                                    NAMED(CL_INVALID_WORK_ITEM_SIZE),
                                                    NAMED(CL_INVALID_GLOBAL_OFFSET),
                                                    NAMED(CL_INVALID_OPERATION),
                                                    NAMED(CL_INVALID_BUFFER_SIZE),
                                                    NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
                                                    NAMED(CL_INVALID_IMAGE_DESCRIPTOR),
                                                    NAMED(CL_COMPILE_PROGRAM_FAILURE),
                                                    NAMED(CL_LINK_PROGRAM_FAILURE),
                                                    NAMED(CL_INVALID_BINARY),
                                                    NAMED(CL_INVALID_COMPILER_OPTIONS),
                                                    NAMED(CL_INVALID_LINKER_OPTIONS)};
#undef NAMED
  const auto found = kNames.find(code);
  return found != kNames.end() ? found->second : "error " + std::to_string(code);
}

bool meansLackOfResources(cl_int code) {
  return code == CL_OUT_OF_RESOURCES || code == CL_OUT_OF_HOST_MEMORY ||
         code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_COMPILER_NOT_AVAILABLE;
}

int noteLoadedFile(dl_phdr_info* object, size_t /*size*/, void* files) {
  std::error_code missing;
  const std::filesystem::path file = std::filesystem::canonical(object->dlpi_name, missing);
  if (!missing) static_cast<std::vector<std::string>*>(files)->push_back(file);
  return 0;
}

class Worker {
 public:
  Reply answer(Request request) {
    Reply reply;
    try {
      std::visit([&](auto& specific) { handle(specific, reply); }, request);
    } catch (const cl::Error& error) {
      reply.refusal = Refusal{.call = error.what() != nullptr ? error.what() : "a call",
                              .error = errorName(error.err()),
                              .lacksResources = meansLackOfResources(error.err()),
                              .beforeAnyProgram = queue_() == nullptr};
    } catch (const std::exception& error) {
      reply.internalError = error.what();
    }
    return reply;
  }

 private:
  static void handle(const ListRequest& request, Reply& reply) {
    for (const cl::Device& device : allDevices()) {
      reply.devices.push_back(describe(device));
      reply.devices.back().index = reply.devices.size() - 1;
    }
    if (reply.devices.empty() && !request.library.empty() &&
        dlopen(request.library.c_str(), RTLD_LAZY) == nullptr)
      reply.log = dlerror();
    dl_iterate_phdr(noteLoadedFile, &reply.loadedFiles);
  }

  void handle(const BuildRequest& request, Reply& reply) {
    if (queue_() == nullptr) open(request.device);
    batches_.reset();
    stage_.reset();
    transfers_.reset();
    built_ = request;
    build(reply);
  }

  void handle(const LimitsRequest& request, Reply& reply) {
    if (!request.steps) return askLimits(request.kernel, request, reply.limits);
    for (const std::string& kernel : *request.steps) askLimits(kernel, request, reply.limits.ofSteps[kernel]);
  }

  void askLimits(const std::string& name, const LimitsRequest& request, KernelLimits& limits) {
    const cl::Kernel kernel(program_, name.c_str());
    limits.maxGroupSize = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_);
    limits.localMemoryBytes = kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device_);
    if (request.groupSizes.empty()) return;

    const auto getSubGroupInfo =
        functionOrExtension(device_, clGetKernelSubGroupInfo, "clGetKernelSubGroupInfoKHR");
    for (size_t groupSize : request.groupSizes) {
      size_t size = 0;
      if (getSubGroupInfo != nullptr && groupSize <= limits.maxGroupSize &&
          getSubGroupInfo(kernel(), device_(), CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof groupSize,
                          &groupSize, sizeof size, &size, nullptr) == CL_SUCCESS &&
          size > 0)
        limits.subGroupSizes[groupSize] = size;
    }
  }

  void handle(Trial& trial, Reply& reply) {
    if (variablesChanged_) build(reply);
    variablesChanged_ = trial.needsFreshProgram;
    reply.memory = runTrial(context_, queue_, program_, trial);
  }

  void handle(const BatchRequest& request, Reply& /*reply*/) {
    if (!batches_) batches_.emplace(context_, queue_, program_, request.memory);
    batches_->advance(request);
    if (request.workItems == 0) batches_.reset();  // the next series brings other memory
  }

  void handle(StageRequest& request, Reply& /*reply*/) {
    stage_.reset();
    stage_.emplace(context_, device_, program_, std::move(request));
  }

  void handle(const TimeRequest& request, Reply& reply) {
    if (!stage_) throw std::logic_error("no trial is staged");
    if (!request.launches.empty()) stage_->replaceLaunches(request.launches);
    for (uint64_t run = 0; run < request.runs; ++run) reply.times.push_back(stage_->run());
    if (request.copyToRead) reply.memory = stage_->read(*request.copyToRead);
  }

  void handle(const TransferRequest& request, Reply& reply) {
    if (queue_() == nullptr) open(request.device);
    stage_.reset();
    if (!transfers_ || !transfers_->serves(request)) transfers_.emplace(context_, device_, request);
    for (uint64_t run = 0; run < request.runs; ++run) reply.times.push_back(transfers_->run());
    if (request.runs == 0) reply.firstWrongByte = transfers_->firstWrongByte();
  }

  void open(uint32_t index) {
    const std::vector<cl::Device> devices = allDevices();
    if (index >= devices.size()) throw cl::Error(CL_DEVICE_NOT_AVAILABLE, "clGetDeviceIDs");
    device_ = devices[index];
    context_ = contextOf(device_);
    queue_ = cl::CommandQueue(context_, device_);
  }

  void build(Reply& reply) {
    program_ = cl::Program();
    variablesChanged_ = false;
    program_ = buildProgram(context_, device_, built_, reply);
  }

  cl::Device device_;
  cl::Context context_;
  cl::CommandQueue queue_;
  cl::Program program_;
  std::optional<Batches> batches_;
  std::optional<Stage> stage_;
  std::optional<Transfers> transfers_;
  BuildRequest built_;
  bool variablesChanged_ = false;  // program-scope ones, since the build
};

[[noreturn]] void work() noexcept {
  Worker worker;
  process::serve([&](const std::string& request) {
    return process::encode(worker.answer(process::decode<Request>(request)));
  });
}

}  // namespace
}  // namespace clv::device

int main(int argc, char** argv) {
  using namespace clv::device;
  if (argc == 2 && argv[1] == relay::kFlag) return relay::serve(work);
  work();
}
