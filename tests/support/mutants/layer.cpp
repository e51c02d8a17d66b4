// An OpenCL layer that miscompiles: the driver gets each source with one mutation. scripts/mutants runs it.
//
// MUTATE_SEED picks, with the source's text, a kind of mutation evenly among those that apply, and then a
// place. MUTATE_LOG gets a line for each build: the source's FNV-1a, built or unbuilt, the kind, the line,
// and the text before and after.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <fstream>

#include "tests/support/mutants/mutations.h"

namespace clv::mutants {
namespace {

cl_icd_dispatch ours;
const cl_icd_dispatch* next;

// Of the program that was created last. The hash is 0 if it was left alone.
thread_local uint64_t lastHash;
thread_local std::string lastMutation;

std::string onOneLine(std::string text) {
  std::ranges::replace_if(text, ::isspace, ' ');
  return text;
}

std::string mutated(std::string source) {
  lastHash = 0;
  const auto kinds = mutationsOf(source);
  if (kinds.empty() || source.find("clverdict_probe") != std::string::npos) return source;
  lastHash = 0xcbf29ce484222325;
  for (const unsigned char c : source) lastHash = (lastHash ^ c) * 0x100000001b3;
  // Successive seeds take the kinds in turn.
  const uint64_t turn = lastHash % 1000003 + std::stoull(getenv("MUTATE_SEED"));
  const auto& [kind, edits] = *std::next(kinds.begin(), turn % kinds.size());
  const Edit& edit = edits[((lastHash >> 32) + turn / kinds.size() * 7919) % edits.size()];
  lastMutation = kind + "\t" +
                 std::to_string(1 + std::count(source.begin(), source.begin() + edit.at, '\n')) + "\t" +
                 onOneLine(source.substr(edit.at, edit.length)) + "\t" + onOneLine(edit.text);
  return preambleFor(kind) + source.replace(edit.at, edit.length, edit.text);
}

cl_program create(cl_context context, cl_uint count, const char** parts, const size_t* lengths,
                  cl_int* error) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i)
    source.append(parts[i], lengths != nullptr && lengths[i] != 0 ? lengths[i] : strlen(parts[i]));
  source = mutated(source);
  const char* text = source.c_str();
  return next->clCreateProgramWithSource(context, 1, &text, nullptr, error);
}

cl_int build(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
             void(CL_CALLBACK* notify)(cl_program, void*), void* data) {
  const cl_int status = next->clBuildProgram(program, count, devices, options, notify, data);
  if (const char* log = getenv("MUTATE_LOG"); log != nullptr && lastHash != 0) {
    std::ofstream(log, std::ios::app) << std::to_string(lastHash) +
                                             (status == CL_SUCCESS ? "\tbuilt\t" : "\tunbuilt\t") +
                                             lastMutation + "\n";
  }
  return status;
}

}  // namespace
}  // namespace clv::mutants

extern "C" cl_int clGetLayerInfo(cl_layer_info param_name, size_t /*param_value_size*/, void* param_value,
                                 size_t* param_value_size_ret) {
  if (param_name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  if (param_value != nullptr) *static_cast<cl_layer_api_version*>(param_value) = CL_LAYER_API_VERSION_100;
  if (param_value_size_ret != nullptr) *param_value_size_ret = sizeof(cl_layer_api_version);
  return CL_SUCCESS;
}

extern "C" cl_int clInitLayer(cl_uint /*num_entries*/, const cl_icd_dispatch* target_dispatch,
                              cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret) {
  using namespace clv::mutants;
  next = target_dispatch;
  if (getenv("MUTATE_SEED") != nullptr) {
    ours.clCreateProgramWithSource = create;
    ours.clBuildProgram = build;
  }
  *num_entries_ret = sizeof ours / sizeof(void*);
  *layer_dispatch_ret = &ours;
  return CL_SUCCESS;
}
