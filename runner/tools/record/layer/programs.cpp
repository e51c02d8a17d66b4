#include "runner/tools/record/layer/programs.h"

#include <cstring>
#include <filesystem>
#include <span>
#include <vector>

#include "runner/base/digest.h"
#include "runner/tools/record/layer/binaries.h"
#include "runner/tools/record/layer/includes.h"
#include "runner/tools/record/layer/program_id.h"
#include "runner/tools/record/layer/registry.h"

namespace clv::record {

Program::Build Program::build() const {
  const std::lock_guard lock(mutex_);
  return build_;
}

void Program::setBuild(Build build) {
  const std::lock_guard lock(mutex_);
  build_ = std::move(build);
  isKept_ = false;
}

std::optional<std::string> Program::keep() {
  const std::lock_guard lock(mutex_);
  if (!build_) return std::nullopt;
  if (!isKept_) RunWriter().addProgram(*build_);
  isKept_ = true;
  return build_->id;
}

namespace {

using Programs = Registry<Program>;
using Notify = void(CL_CALLBACK*)(cl_program, void*);

template <class T>
std::vector<T> listInfoOf(cl_program program, cl_program_info name) {
  std::vector<T> list(infoOf<cl_uint>(&Table::clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES));
  // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers
  if (next(program).clGetProgramInfo(program, name, list.size() * sizeof(T), list.data(), nullptr) !=
      CL_SUCCESS)
    list.clear();
  return list;
}

// With its id, and with the first of the devices that it is built for.
Program::Build completed(store::RecordedProgram build, cl_program program, cl_device_id device) {
  const auto devices = listInfoOf<cl_device_id>(program, CL_PROGRAM_DEVICES);
  if (!devices.empty()) {
    // The driver has not checked the application's list yet.
    if (std::ranges::count(devices, device) == 0) device = devices.front();
    build.device = textInfoOf(&Table::clGetDeviceInfo, device, CL_DEVICE_NAME);
    build.driverVersion = textInfoOf(&Table::clGetDeviceInfo, device, CL_DRIVER_VERSION);
    if (auto* platform = infoOf<cl_platform_id>(&Table::clGetDeviceInfo, device, CL_DEVICE_PLATFORM))
      build.platform = textInfoOf(&Table::clGetPlatformInfo, platform, CL_PLATFORM_NAME);
  }
  build.id = idOfProgram(build);
  return std::make_shared<const store::RecordedProgram>(std::move(build));
}

cl_device_id firstOf(cl_uint count, const cl_device_id* devices) {
  return count > 0 && devices != nullptr ? devices[0] : nullptr;
}

// Before the driver's call, as its callback may make kernels, or remove the included files. Returns what
// the program had until now.
Program::Build beginBuild(cl_program handle, cl_device_id device, const char* options,
                          std::map<std::string, std::string> headers = {}) {
  const std::shared_ptr<Program> program = Programs::find(handle);
  if (!program || !program->source) return nullptr;
  std::error_code ignored;
  store::RecordedUnit unit{.source = *program->source,
                           .options = options != nullptr ? options : "",
                           .directory = std::filesystem::current_path(ignored),
                           .headers = std::move(headers)};
  unit.includes = findIncludes(unit);
  Program::Build earlier = program->build();
  program->setBuild(completed({.units = {std::move(unit)}}, handle, device));
  return earlier;
}

// A refusal, as of a program that has kernels, leaves the earlier build in force.
void undoBuild(cl_program handle, Program::Build earlier) {
  if (const auto program = Programs::find(handle); program && program->source)
    program->setBuild(std::move(earlier));
}

// Before the driver's call, which may crash or refuse it.
void keepAsUnbuilt(cl_program handle) {
  const auto program = Programs::find(handle);
  const Program::Build build = program && program->source ? program->build() : nullptr;
  if (!build) return;
  store::RecordedProgram unbuilt = *build;
  unbuilt.wasBuilt = false;
  RunWriter().addProgram(unbuilt);
}

void keepProgram(cl_program handle) {
  if (const auto program = Programs::find(handle)) program->keep();
}

cl_program createWithSource(cl_context context, cl_uint count, const char** strings, const size_t* lengths,
                            cl_int* error) {
  cl_program handle = next(context).clCreateProgramWithSource(context, count, strings, lengths, error);
  if (handle == nullptr) return handle;
  guarded([&] {
    auto program = std::make_shared<Program>();
    std::string& source = program->source.emplace();
    // A length often takes in the string's terminator.
    for (cl_uint i = 0; i < count; ++i)
      source.append(strings[i], lengths != nullptr && lengths[i] != 0 ? strnlen(strings[i], lengths[i])
                                                                      : std::strlen(strings[i]));
    Programs::add(handle, std::move(program));
  });
  return handle;
}

std::string hashOfBinary(const unsigned char* binary, size_t size) {
  return hashOf({reinterpret_cast<const char*>(binary), size});
}

cl_program createWithBinary(cl_context context, cl_uint count, const cl_device_id* devices,
                            const size_t* sizes, const unsigned char** binaries, cl_int* statuses,
                            cl_int* error) {
  std::optional<store::RecordedProgram> known;
  bool isRefused = false;
  guarded([&] {
    if (count == 0 || sizes == nullptr || binaries == nullptr || binaries[0] == nullptr) return;
    const std::string hash = hashOfBinary(binaries[0], sizes[0]);
    known = recallBinary(hash);
    isRefused = !known && run().settings.refusesBinaries;
    if (isRefused) note(NoteKind::RefusedBinary, hash);
  });
  if (isRefused) {
    // As after an upgrade of the driver. What the application then builds and caches is the driver's own
    // work.
    if (statuses != nullptr) std::fill_n(statuses, count, CL_INVALID_BINARY);
    if (error != nullptr) *error = CL_INVALID_BINARY;
    return nullptr;
  }
  cl_program handle =
      next(context).clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, error);
  if (handle == nullptr) return handle;
  guarded([&] {
    auto program = std::make_shared<Program>();
    program->gap = NoteKind::UnknownBinary;
    if (known) program->setBuild(std::make_shared<const store::RecordedProgram>(std::move(*known)));
    Programs::add(handle, std::move(program));
  });
  return handle;
}

template <NoteKind gap>
void adoptWithoutSource(cl_program handle) {
  auto program = std::make_shared<Program>();
  program->gap = gap;
  Programs::add(handle, std::move(program));
}

cl_int buildProgram(cl_program handle, cl_uint count, const cl_device_id* devices, const char* options,
                    Notify notify, void* data) {
  Program::Build earlier;
  guarded([&] {
    earlier = beginBuild(handle, firstOf(count, devices), options);
    keepAsUnbuilt(handle);
  });
  const cl_int status = next(handle).clBuildProgram(handle, count, devices, options, notify, data);
  guarded([&] {
    if (status != CL_SUCCESS)
      undoBuild(handle, earlier);
    else if (notify == nullptr)  // otherwise its first kernel shows that it built
      keepProgram(handle);
  });
  return status;
}

cl_int compileProgram(cl_program handle, cl_uint count, const cl_device_id* devices, const char* options,
                      cl_uint headerCount, const cl_program* headers, const char** names, Notify notify,
                      void* data) {
  Program::Build earlier;
  guarded([&] {
    std::map<std::string, std::string> texts;
    for (cl_uint i = 0; i < headerCount && headers != nullptr && names != nullptr; ++i)
      if (const auto header = Programs::find(headers[i]); header && header->source && names[i] && *names[i])
        texts.emplace(names[i], *header->source);
    earlier = beginBuild(handle, firstOf(count, devices), options, std::move(texts));
  });
  const cl_int status = next(handle).clCompileProgram(handle, count, devices, options, headerCount, headers,
                                                      names, notify, data);
  if (status != CL_SUCCESS) guarded([&] { undoBuild(handle, earlier); });
  return status;
}

std::shared_ptr<Program> linkOf(std::span<const cl_program> inputs, cl_device_id device,
                                const char* options) {
  auto linked = std::make_shared<Program>();
  store::RecordedProgram build{.linkOptions = options != nullptr ? options : ""};
  for (cl_program handle : inputs) {
    const auto input = Programs::find(handle);
    const Program::Build part = input ? input->build() : nullptr;
    if (!part) {
      if (input) linked->gap = input->gap;
      return linked;
    }
    build.units.insert(build.units.end(), part->units.begin(), part->units.end());
  }
  if (!inputs.empty()) linked->setBuild(completed(std::move(build), inputs.front(), device));
  return linked;
}

// The application's callback may get the new program before we do.
struct PendingLink {
  std::shared_ptr<Program> program;
  Notify notify;
  void* data;
  std::once_flag once;

  void adopt(cl_program handle) {
    if (handle != nullptr) guarded([&] { std::call_once(once, [&] { Programs::add(handle, program); }); });
  }
};

void CL_CALLBACK onLinked(cl_program handle, void* data) {
  const std::unique_ptr<std::shared_ptr<PendingLink>> link(static_cast<std::shared_ptr<PendingLink>*>(data));
  (*link)->adopt(handle);
  (*link)->notify(handle, (*link)->data);
}

cl_program linkProgram(cl_context context, cl_uint count, const cl_device_id* devices, const char* options,
                       cl_uint inputCount, const cl_program* inputs, Notify notify, void* data,
                       cl_int* error) {
  std::shared_ptr<PendingLink> link;
  guarded([&] {
    link = std::make_shared<PendingLink>(
        linkOf({inputs, inputs != nullptr ? inputCount : 0}, firstOf(count, devices), options), notify, data);
    if (notify == nullptr) return;
    data = new std::shared_ptr(link);
    notify = onLinked;
  });
  cl_int status = CL_SUCCESS;
  cl_program handle = next(context).clLinkProgram(context, count, devices, options, inputCount, inputs,
                                                  notify, data, &status);
  if (error != nullptr) *error = status;
  if (link) link->adopt(handle);
  const bool isLibrary = options != nullptr && std::strstr(options, "-create-library") != nullptr;
  if (status == CL_SUCCESS && notify == nullptr && !isLibrary) guarded([&] { keepProgram(handle); });
  return handle;
}

cl_int getProgramInfo(cl_program handle, cl_program_info name, size_t size, void* value, size_t* written) {
  const cl_int status = next(handle).clGetProgramInfo(handle, name, size, value, written);
  if (status != CL_SUCCESS || name != CL_PROGRAM_BINARIES || value == nullptr) return status;
  guarded([&] {
    const auto program = Programs::find(handle);
    const Program::Build build = program ? program->build() : nullptr;
    if (!build) return;
    const auto sizes = listInfoOf<size_t>(handle, CL_PROGRAM_BINARY_SIZES);
    const auto* binaries = static_cast<unsigned char* const*>(value);
    for (size_t i = 0; i < std::min(sizes.size(), size / sizeof(void*)); ++i)
      if (binaries[i] != nullptr && sizes[i] > 0) rememberBinary(hashOfBinary(binaries[i], sizes[i]), *build);
  });
  return status;
}

}  // namespace

void addProgramHooks(Table& table) {
  table.clCreateProgramWithSource = createWithSource;
  table.clCreateProgramWithBinary = createWithBinary;
  table.clCreateProgramWithIL =
      creating<&Table::clCreateProgramWithIL, adoptWithoutSource<NoteKind::IntermediateLanguage>>;
  table.clCreateProgramWithBuiltInKernels =
      creating<&Table::clCreateProgramWithBuiltInKernels, adoptWithoutSource<NoteKind::UnknownProgram>>;
  table.clBuildProgram = buildProgram;
  table.clCompileProgram = compileProgram;
  table.clLinkProgram = linkProgram;
  table.clGetProgramInfo = getProgramInfo;
  table.clRetainProgram = Programs::retain<&Table::clRetainProgram>;
  table.clReleaseProgram = Programs::release<&Table::clReleaseProgram>;
}

}  // namespace clv::record
