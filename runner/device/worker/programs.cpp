#include "runner/device/worker/programs.h"

#include <filesystem>

#include "runner/device/definitions.h"
#include "runner/device/worker/describe.h"

namespace clv::device {
namespace {

// Compilers look for a header in the current folder first, and stop there if they may not read it.
class AwayFromHome {
 public:
  AwayFromHome() { std::filesystem::current_path(std::filesystem::temp_directory_path()); }
  ~AwayFromHome() {
    std::error_code ignored;
    std::filesystem::current_path(home_, ignored);
  }
  AwayFromHome(const AwayFromHome&) = delete;
  AwayFromHome& operator=(const AwayFromHome&) = delete;

 private:
  std::filesystem::path home_ = std::filesystem::current_path();
};

class ProgramBuilder {
 public:
  ProgramBuilder(const cl::Context& context, const cl::Device& device, const std::string& options,
                 std::string& log)
      : context_(context), device_(device), options_(options), log_(log) {}

  cl::Program fromSource(const std::string& source) { return built(cl::Program(context_, source)); }

  cl::Program fromModule(const std::string& module) {
    const auto create = functionOrExtension(device_, clCreateProgramWithIL, "clCreateProgramWithILKHR");
    cl_int status = CL_INVALID_OPERATION;
    const cl::Program program(create != nullptr ? create(context_(), module.data(), module.size(), &status)
                                                : nullptr);
    require(status, "clCreateProgramWithIL");
    return built(program);
  }

  cl::Program fromBinary(const std::string& binary) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    const size_t size = binary.size();
    cl_int status = CL_SUCCESS;
    const cl::Program program(
        clCreateProgramWithBinary(context_(), 1, &device_(), &size, &bytes, nullptr, &status));
    require(status, "clCreateProgramWithBinary");
    return built(program);
  }

  cl::Program linking(const std::vector<std::string>& sources) {
    std::vector<cl::Program> objects;
    std::vector<cl_program> handles;
    for (const std::string& source : sources) {
      const cl::Program& object = objects.emplace_back(context_, source);
      handles.push_back(object());
      conclude(
          object,
          clCompileProgram(object(), 1, &device_(), options_.c_str(), 0, nullptr, nullptr, nullptr, nullptr),
          "clCompileProgram");
    }
    cl_int status = CL_SUCCESS;
    cl::Program program(clLinkProgram(context_(), 1, &device_(),
                                      linkerOptionsAmong(options_, sources.size()).c_str(), handles.size(),
                                      handles.data(), nullptr, nullptr, &status));
    conclude(program, status, "clLinkProgram");
    return program;
  }

 private:
  cl::Program built(cl::Program program) {
    conclude(program, clBuildProgram(program(), 1, &device_(), options_.c_str(), nullptr, nullptr),
             "clBuildProgram");
    return program;
  }

  void conclude(const cl::Program& program, cl_int status, const char* call) {
    try {
      if (program() != nullptr) log_ += program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_);
    } catch (const cl::Error&) {
      // The call's own status matters more.
    }
    require(status, call);
  }

  const cl::Context& context_;
  const cl::Device& device_;
  const std::string& options_;
  std::string& log_;
};

// The context has one device. Its binary may be empty.
std::string binaryOf(const cl::Program& program) {
  size_t size = 0;
  require(clGetProgramInfo(program(), CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr),
          "clGetProgramInfo");
  std::string binary(size, '\0');
  char* bytes = binary.data();
  if (size > 0)
    require(clGetProgramInfo(program(), CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr),
            "clGetProgramInfo");
  return binary;
}

}  // namespace

cl::Program buildProgram(const cl::Context& context, const cl::Device& device, const BuildRequest& request,
                         Reply& reply) {
  const AwayFromHome away;
  ProgramBuilder builder(context, device, request.options, reply.log);
  cl::Program program;
  switch (request.form) {
    case BuildRequest::Form::Source: program = builder.fromSource(request.inputs.at(0)); break;
    case BuildRequest::Form::SourcesToLink: program = builder.linking(request.inputs); break;
    case BuildRequest::Form::Spirv: program = builder.fromModule(request.inputs.at(0)); break;
    case BuildRequest::Form::Binary: program = builder.fromBinary(request.inputs.at(0)); break;
  }
  if (request.returnsBinary) reply.binary = binaryOf(program);
  return program;
}

}  // namespace clv::device
