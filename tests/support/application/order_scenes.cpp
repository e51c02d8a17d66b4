// When, from where and how often kernels are launched.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <thread>

#include "tests/support/application/host.h"

namespace application {
namespace {

void threads() {
  std::vector<Host> hosts(4);
  std::vector<cl::Kernel> kernels;
  std::vector<cl::Buffer> buffers;
  for (const Host& host : hosts) {
    kernels.push_back(host.kernel("threaded", mapping("threaded")));
    buffers.push_back(host.buffer(counting(kernels.size())));
  }
  std::vector<std::jthread> running;
  for (size_t i = 0; i < hosts.size(); ++i)
    running.emplace_back([&, i] {
      for (cl_uint k = 0; k < 50; ++k) hosts[i].launch(kernels[i], kItems, buffers[i], buffers[i], k);
    });
  running.clear();
  for (size_t i = 0; i < hosts.size(); ++i) hosts[i].show("threaded", buffers[i]);
}

// The input arrives only after both launches have been enqueued.
void heldBack(const std::string& name, cl_command_queue_properties properties) {
  const Host host(properties);
  cl::Kernel kernel = host.kernel(name, mapping(name));
  const cl::Buffer first = host.buffer(Words(kItems)), second = host.buffer(Words(kItems));
  const cl::Buffer input = host.buffer(counting(500));
  cl::UserEvent ready(host.context);
  std::vector<cl::Event> before{ready};
  cl::Event done;
  host.queue.enqueueCopyBuffer(input, first, 0, 0, kBytes, &before, &done);
  for (const auto& [in, out] : {std::pair(first, second), std::pair(second, first)}) {
    // In a queue that is in order, nothing in the call shows that it has to wait.
    before = properties != 0 ? std::vector{done} : std::vector<cl::Event>();
    Host::bind(kernel, in, out, 7U);
    host.queue.enqueueNDRangeKernel(kernel, cl::NullRange, kItems, cl::NullRange, &before, &done);
  }
  ready.setStatus(CL_COMPLETE);
  host.show(name, first);
}

void userEvent() { heldBack("gated", 0); }
void outOfOrder() { heldBack("unordered", CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE); }

// It ends with a launch still waiting.
void abandoned() {
  const Host& host = *new Host();
  cl::Kernel& kernel = *new cl::Kernel(host.kernel("abandoned", mapping("abandoned")));
  const cl::Buffer& data = *new cl::Buffer(host.buffer(counting(1)));
  const auto* never = new std::vector<cl::Event>{cl::UserEvent(host.context)};
  Host::bind(kernel, data, data, 7U);
  host.queue.enqueueNDRangeKernel(kernel, cl::NullRange, kItems, cl::NullRange, never);
}

void children() {
  for (const bool executes : {false, true}) {
    if (fork() != 0) continue;
    if (executes) execl("/proc/self/exe", "application", "plain", nullptr);
    const Host host;
    host.map(host.kernel("forked", mapping("forked")));
    _exit(0);
  }
  for (int status = 0; wait(&status) > 0;)
    if (status != 0) throw std::runtime_error("a child failed");
}

// The launches worth keeping come late.
void variety() {
  const Host host;
  const cl::Kernel kernel = host.kernel("varied", mapping("varied", "in[i] * 3"));
  const cl::Buffer zeros = host.buffer(Words(kItems)), out = host.buffer(Words(kItems));
  const cl::Buffer in = host.buffer(counting(1));
  for (int i = 0; i < 20; ++i) host.launch(kernel, kItems, zeros, out, 0U);
  for (cl_uint k = 0; k < 20; ++k) host.launch(kernel, kItems, in, out, k);
  host.launch(kernel, kItems / 2, in, out, 0U);
  host.launch(kernel, kItems, in, in, 0U);
  host.show("varied", in);
}

void manyLaunches() {
  const Host host;
  const cl::Kernel kernel = host.kernel("repeated", mapping("repeated"));
  const cl::Buffer in = host.buffer(counting(1)), out = host.buffer(Words(kItems));
  for (int i = 0; i < 20'000; ++i) host.launch(kernel, kItems, in, out, 7U);
  host.show("repeated", out);
}

void refusedLaunch() {
  const Host host;
  cl::Kernel kernel = host.kernel("refused", mapping("refused"));
  const cl::Buffer data = host.buffer(counting(1));
  Host::bind(kernel, data, data, 7U);
  const size_t size = size_t{1} << 30;
  std::printf("%d\n",
              clEnqueueNDRangeKernel(host.queue(), kernel(), 1, nullptr, &size, &size, 0, nullptr, nullptr));
}

// On a driver that runs kernels in this process, the tenth launch ends it.
void crash() {
  const Host host;
  const cl::Kernel kernel = host.kernel("wild", R"(
kernel void wild(global uint *out, ulong stride) { out[get_global_id(0) * stride] += 1; })");
  const cl::Buffer out = host.buffer(counting(1));
  for (cl_ulong i = 1; i <= 10; ++i) {
    host.launch(kernel, 2, out, i < 10 ? i : cl_ulong{1} << 58);
    host.show("wild", out);
  }
}

}  // namespace

Scenes orderScenes() {
  return {{"threads", threads},     {"user-event", userEvent},  {"out-of-order", outOfOrder},
          {"abandoned", abandoned}, {"children", children},     {"variety", variety},
          {"many", manyLaunches},   {"refused", refusedLaunch}, {"crash", crash}};
}

}  // namespace application
