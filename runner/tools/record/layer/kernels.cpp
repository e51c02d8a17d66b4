#include "runner/tools/record/layer/kernels.h"

#include <cstring>
#include <map>

#include "runner/store/recording/layout.h"
#include "runner/tools/record/layer/registry.h"

namespace clv::record {
namespace {

using Kernels = Registry<Kernel>;

// Many kernel objects may stand for one kernel, and come and go.
struct KnownKernels {
  std::mutex mutex;
  std::map<std::string, LaunchCounter> counters;
  std::map<std::pair<std::string, std::string>, History> histories;
};

LaunchCounter& counterOf(const std::string& name) {
  auto& known = lasting<KnownKernels>();
  const std::lock_guard lock(known.mutex);
  const auto [entry, isNew] = known.counters.try_emplace(name);
  if (!isNew) return entry->second;
  entry->second.name = run().addText(name);
  for (const RunState::Request& request : run().settings.requests)
    if (run().textAt(request.kernel) == name) entry->second.requested.push_back(request.number);
  return entry->second;
}

History& historyOf(const std::string& id, const std::string& name) {
  auto& known = lasting<KnownKernels>();
  const std::lock_guard lock(known.mutex);
  return known.histories.try_emplace({id, name}, id, name).first->second;
}

void adoptKernel(cl_kernel handle) {
  constexpr auto kQuery = &Table::clGetKernelInfo;
  const auto kernel = std::make_shared<Kernel>();
  kernel->name = textInfoOf(kQuery, handle, CL_KERNEL_FUNCTION_NAME);
  kernel->program = Registry<Program>::find(infoOf<cl_program>(kQuery, handle, CL_KERNEL_PROGRAM));
  kernel->counter = &counterOf(kernel->name);
  kernel->arguments.values.resize(infoOf<cl_uint>(kQuery, handle, CL_KERNEL_NUM_ARGS),
                                  Omission::ArgumentNotSeen);
  std::optional<std::string> id;
  if (kernel->program) {
    kernel->gap = NoteKind::None;  // if it cannot be written, that has a note of its own
    guarded([&] {
      id = kernel->program->keep();
      kernel->gap = id ? NoteKind::UnusableName : kernel->program->gap;
    });
  }
  if (id && store::recording::isKernelName(kernel->name)) kernel->history = &historyOf(*id, kernel->name);
  Kernels::add(handle, kernel);
}

cl_int createAllKernels(cl_program program, cl_uint capacity, cl_kernel* kernels, cl_uint* count) {
  cl_uint own = 0;
  if (count == nullptr && kernels != nullptr) count = &own;
  const cl_int status = next(program).clCreateKernelsInProgram(program, capacity, kernels, count);
  if (status == CL_SUCCESS && kernels != nullptr)
    guarded([&] { std::for_each_n(kernels, std::min(*count, capacity), adoptKernel); });
  return status;
}

template <class Change>
void changeArguments(cl_kernel handle, const Change& change) {
  guarded([&] {
    const auto kernel = Kernels::find(handle);
    if (!kernel) return;
    const std::lock_guard lock(kernel->mutex);
    change(kernel->arguments);
  });
}

cl_kernel cloneKernel(cl_kernel original, cl_int* error) {
  cl_kernel clone = next(original).clCloneKernel(original, error);
  if (clone == nullptr) return clone;
  guarded([&] { adoptKernel(clone); });
  KernelArguments inherited;
  changeArguments(original, [&](const KernelArguments& arguments) { inherited = arguments; });
  changeArguments(clone, [&](KernelArguments& arguments) { arguments = std::move(inherited); });
  return clone;
}

// Without the kernel's signature, a handle is known by its value.
SetArgument argumentOf(size_t size, const void* value) {
  if (value == nullptr) return Argument{.kind = Argument::Kind::Local, .number = size};
  if (const void* handle = nullptr; size == sizeof handle) {
    std::memcpy(&handle, value, size);
    if (auto memory = Registry<const Memory>::find(handle)) return memory;
    if (const auto sampler = Registry<const Sampler>::find(handle))
      return sampler->bits ? SetArgument(Argument{.kind = Argument::Kind::Sampler, .number = *sampler->bits})
                           : Omission::Sampler;
  }
  const auto* bytes = static_cast<const uint8_t*>(value);
  return Argument{.kind = Argument::Kind::Value, .value = Bytes(bytes, bytes + size)};
}

cl_int setArgument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  const cl_int status = next(kernel).clSetKernelArg(kernel, index, size, value);
  if (status == CL_SUCCESS)
    changeArguments(
        kernel, [&](KernelArguments& arguments) { arguments.values.at(index) = argumentOf(size, value); });
  return status;
}

cl_int setSvmArgument(cl_kernel kernel, cl_uint index, const void* pointer) {
  const cl_int status = next(kernel).clSetKernelArgSVMPointer(kernel, index, pointer);
  if (status == CL_SUCCESS)
    changeArguments(kernel, [&](KernelArguments& arguments) {
      arguments.values.at(index) = pointer != nullptr
                                       ? SetArgument(SvmPointer{pointer})
                                       : Argument{.kind = Argument::Kind::Memory, .view = View::null()};
    });
  return status;
}

cl_int setExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void* value) {
  const cl_int status = next(kernel).clSetKernelExecInfo(kernel, name, size, value);
  if (status == CL_SUCCESS && name == CL_KERNEL_EXEC_INFO_SVM_PTRS)
    changeArguments(kernel, [&](KernelArguments& arguments) { arguments.reachesOtherSvm = size > 0; });
  return status;
}

}  // namespace

void addKernelHooks(Table& table) {
  table.clCreateKernel = creating<&Table::clCreateKernel, adoptKernel>;
  table.clCreateKernelsInProgram = createAllKernels;
  table.clCloneKernel = cloneKernel;
  table.clRetainKernel = Kernels::retain<&Table::clRetainKernel>;
  table.clReleaseKernel = Kernels::release<&Table::clReleaseKernel>;
  table.clSetKernelArg = setArgument;
  table.clSetKernelArgSVMPointer = setSvmArgument;
  table.clSetKernelExecInfo = setExecInfo;
}

}  // namespace clv::record
