// The fixed parts of repro.c. Those with doubled braces are formats.
#pragma once

namespace clv::repro::c {

constexpr char kHeading[] = R"c(/*
{heading} *
 *   cc repro.c -lOpenCL && ./a.out [PART_OF_A_PLATFORM_OR_DEVICE_NAME [SECONDS]]
 *
 * Exits 1 on the fault, 0 if the results are among those that OpenCL allows, and 2 if it cannot run here.
 * Written by clverdict. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION {api}
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *source ={source};
static const char options[] = {options};

/* The default device, where it is present. */
static const char faulty_platform[] = {platform};
static const char faulty_device[] = {device};
static const char faulty_call[] = {call}; /* the one that returned an error, if any did */
static unsigned seconds = {seconds}; /* after which the driver counts as hung */
)c";

constexpr char kBasics[] = R"c(
enum { SOUND, FAULT, CANNOT_RUN };
static int *verdict; /* shared with the parent process */
static int wrong;
static cl_int status;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static void finish(int result, const char *message) {
  puts(message);
  fflush(stdout);
  *verdict = result;
  _exit(42);
}

static void check(cl_int error, const char *call) {
  if (error == CL_SUCCESS) return;
  printf("%s returned %d, expected CL_SUCCESS\n", call, error);
  int lacks = error == CL_OUT_OF_RESOURCES || error == CL_OUT_OF_HOST_MEMORY;
  if (!lacks && strcmp(call, faulty_call) == 0) finish(FAULT, "FAULT: a legal call was refused");
  finish(CANNOT_RUN, "cannot run here");
}
#define CALL(function, ...) check(function(__VA_ARGS__), #function)
)c";

constexpr char kExtensions[] = R"c(
static void require_extension(const char *name) {
  static char extensions[1 << 16];
  CALL(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL);
  if (strstr(extensions, name)) return;
  printf("the device lacks %s\n", name);
  finish(CANNOT_RUN, "cannot run here");
}
)c";

constexpr char kLanguage[] = R"c(
static void require_language(const char *probe) {
  cl_program program = clCreateProgramWithSource(context, 1, &probe, NULL, &status);
  if (clBuildProgram(program, 1, &device, options, NULL, NULL) != CL_SUCCESS)
    finish(CANNOT_RUN, "cannot run here: the device lacks this version of OpenCL C, or a feature of it");
}
)c";

constexpr char kRequireSubnormals[] = R"c(  cl_device_fp_config floats;
  CALL(clGetDeviceInfo, device, CL_DEVICE_SINGLE_FP_CONFIG, sizeof floats, &floats, NULL);
  if (!(floats & CL_FP_DENORM)) finish(CANNOT_RUN, "cannot run here: the device may flush subnormals");
)c";

constexpr char kRequireImages[] = R"c(  cl_bool images;
  CALL(clGetDeviceInfo, device, CL_DEVICE_IMAGE_SUPPORT, sizeof images, &images, NULL);
  if (!images) finish(CANNOT_RUN, "cannot run here: the device has no images");
)c";

constexpr char kSubGroups[] = R"c(
static void require_sub_groups(cl_kernel kernel, size_t group, size_t wanted) {
  char version[1024] = "";
  cl_platform_id platform;
  CALL(clGetDeviceInfo, device, CL_DEVICE_VERSION, sizeof version, version, NULL);
  CALL(clGetDeviceInfo, device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
  /* Before OpenCL 2.1 a driver has only the extension's function, and the loader would jump to nowhere. */
  __typeof__(&clGetKernelSubGroupInfo) ask = clGetKernelSubGroupInfo;
  if (strcmp(version, "OpenCL 2.1") < 0)
    ask = (__typeof__(ask))clGetExtensionFunctionAddressForPlatform(platform, "clGetKernelSubGroupInfoKHR");
  size_t size = 0;
  if (ask) ask(kernel, device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof group, &group, sizeof size, &size, NULL);
  if (size == wanted) return;
  printf("the results are for sub-groups of %zu, not %zu\n", wanted, size);
  finish(CANNOT_RUN, "cannot run here");
}
)c";

constexpr char kCheckBuild[] = R"c(
static void check_build(cl_program program, cl_int error, const char *call) {
  static char messages[1 << 20];
  if (program) clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof messages, messages, NULL);
  if (error != CL_SUCCESS) puts(messages);
  check(error, call);
}
)c";

constexpr char kFromSource[] =
    R"c(  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  check(status, "clCreateProgramWithSource");
)c";

constexpr char kBuild[] =
    R"c(  check_build(program, clBuildProgram(program, 1, &device, {}, NULL, NULL), "clBuildProgram");
)c";

constexpr char kLink[] = R"c(  const char *sources[] = {{source{others}}};
  cl_program objects[{count}];
  for (int i = 0; i < {count}; ++i) {{
    objects[i] = clCreateProgramWithSource(context, 1, &sources[i], NULL, &status);
    check(status, "clCreateProgramWithSource");
    check_build(objects[i], clCompileProgram(objects[i], 1, &device, options, 0, NULL, NULL, NULL, NULL),
                "clCompileProgram");
  }}
  cl_program program = clLinkProgram(context, 1, &device, {options}, {count}, objects, NULL, NULL, &status);
  check_build(program, status, "clLinkProgram");
)c";

constexpr char kFromModule[] = R"c(  /* The source above, as Clang and Khronos's translator made it. */
  (void)source, (void)options;
  static const cl_uint module[] = {{
      {}}};
  char version[1024] = "", languages[1024] = "";
  cl_platform_id platform;
  clGetDeviceInfo(device, CL_DEVICE_IL_VERSION, sizeof languages, languages, NULL);
  if (!strstr(languages, "SPIR-V")) finish(CANNOT_RUN, "cannot run here: the device takes no SPIR-V");
  CALL(clGetDeviceInfo, device, CL_DEVICE_VERSION, sizeof version, version, NULL);
  CALL(clGetDeviceInfo, device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
  __typeof__(&clCreateProgramWithIL) create = clCreateProgramWithIL;
  if (strcmp(version, "OpenCL 2.1") < 0)
    create = (__typeof__(create))clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR");
  cl_program program = create(context, module, sizeof module, &status);
  check(status, "clCreateProgramWithIL");
)c";

constexpr char kSaveBinary[] = R"c(
static FILE *saved; /* by one process, for the next */

static void save_binary(void) {{
{}  size_t size = 0;
  CALL(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
  if (size == 0) finish(CANNOT_RUN, "cannot run here: the driver gives no binary");
  unsigned char *binary = malloc(size);
  CALL(clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
  if (fwrite(binary, 1, size, saved) != size || fflush(saved) != 0) finish(CANNOT_RUN, "cannot save the binary");
  finish(SOUND, "built; a fresh process loads the binary");
}}
)c";

constexpr char kFromBinary[] = R"c(  const size_t binary_size = lseek(fileno(saved), 0, SEEK_END);
  const unsigned char *binary = mmap(NULL, binary_size, PROT_READ, MAP_PRIVATE, fileno(saved), 0);
  cl_program program = clCreateProgramWithBinary(context, 1, &device, &binary_size, &binary, NULL, &status);
  check(status, "clCreateProgramWithBinary");
)c";

constexpr char kBuildInvalid[] =
    R"c(  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  check(status, "clCreateProgramWithSource");
  /* The source is not valid, so any answer will do. */
  printf("clBuildProgram returned %d\n", clBuildProgram(program, 1, &device, options, NULL, NULL));
)c";

constexpr char kEnqueue[] = R"c(  cl_event event;
  CALL(clEnqueueNDRangeKernel, queue, kernel, {}, {}, global, {}, 0, NULL, &event);
  CALL(clFinish, queue);
  CALL(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  if (status < 0) finish(FAULT, "FAULT: the launch ended in an error");
)c";

constexpr char kMemory[] = R"c(
struct memory {
  const char *name;
  size_t size, region[3];
  unsigned char *before, *after;
  cl_mem handle;
};

/* The pattern is repeated as often as it takes. */
static struct memory filled(const char *name, size_t size, const void *pattern, size_t pattern_size) {
  struct memory m = {name, size, {0}, malloc(size), malloc(size), NULL};
  for (size_t i = 0; i < size; ++i) m.before[i] = ((const unsigned char *)pattern)[i % pattern_size];
  return m;
}

static void expect_rest_unchanged(const struct memory *m) {
  for (size_t i = 0; i < m->size; ++i)
    if (m->after[i] != m->before[i] && wrong++ < 16)
      printf("WRONG: byte %zu of %s is 0x%02x, expected 0x%02x: the kernel does not write there\n", i,
             m->name, m->after[i], m->before[i]);
}
)c";

constexpr char kBuffers[] = R"c(
static void create_buffer(struct memory *m) {
  m->handle = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, m->size, m->before, &status);
  check(status, "clCreateBuffer");
}
#define read_buffer(m) CALL(clEnqueueReadBuffer, queue, (m)->handle, CL_TRUE, 0, (m)->size, (m)->after, 0, NULL, NULL)
)c";

constexpr char kSubBuffers[] = R"c(
static cl_mem sub_buffer(const struct memory *m, size_t offset, size_t size) {
  cl_uint bits;
  CALL(clGetDeviceInfo, device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL);
  if (bits > 0 && offset * 8 % bits != 0) finish(CANNOT_RUN, "cannot run here: sub-buffers need more alignment");
  const cl_buffer_region region = {offset, size};
  cl_mem part = clCreateSubBuffer(m->handle, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  check(status, "clCreateSubBuffer");
  return part;
}
)c";

constexpr char kImages[] = R"c(
static void create_image(struct memory *m, cl_mem_flags access, cl_mem_object_type type, cl_channel_order order,
                         cl_channel_type channel, size_t x, size_t y, size_t z) {
  const cl_image_format format = {order, channel};
  cl_image_desc shape = {.image_type = type, .image_width = m->region[0] = x};
  *(type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? &shape.image_array_size : &shape.image_height) = m->region[1] = y;
  *(type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? &shape.image_array_size : &shape.image_depth) = m->region[2] = z;
  shape.buffer = m->handle;
  m->handle = clCreateImage(context, access | (shape.buffer ? 0 : CL_MEM_COPY_HOST_PTR), &format, &shape,
                            shape.buffer ? NULL : m->before, &status);
  check(status, "clCreateImage");
}

static void read_image(struct memory *m) {
  const size_t origin[3] = {0};
  CALL(clEnqueueReadImage, queue, m->handle, CL_TRUE, origin, m->region, 0, 0, m->after, 0, NULL, NULL);
}
)c";

constexpr char kExpect[] = R"c(
static void report(int ok, const char *name, cl_ulong x, int size, char type, const char *allowed) {
  static int shown;
  const union { cl_ulong bits; float f; double d; } value = {x};
  if (ok ? shown++ >= 4 : wrong++ >= 16) return;
  printf("%s: %s is 0x%0*llx", ok ? "ok" : "WRONG", name, 2 * size, (unsigned long long)x);
  if (type == 'u') printf(" (%llu)", (unsigned long long)x);
  if (type == 'd') printf(" (%lld)", (long long)(x << (64 - 8 * size)) >> (64 - 8 * size));
  if (type == 'f' && size > 2) printf(" (%.*g)", size == 4 ? 9 : 17, size == 4 ? value.f : value.d);
  printf(", expected %s\n", allowed);
}

/* Tests the bits x of one value, and takes them out of expect_rest_unchanged's sight. */
#define EXPECT(m, offset, size, type, name, allowed, condition) do { \
    cl_ulong x = 0; \
    memcpy(&x, m.after + offset, size); \
    memcpy(m.after + offset, m.before + offset, size); \
    report(condition, name, x, size, type, allowed); \
  } while (0)
)c";

constexpr char kIgnore[] = R"c(
static void ignore(struct memory *m, size_t offset, size_t size) {
  memcpy(m->after + offset, m->before + offset, size);
}
)c";

constexpr char kCapture[] = R"c(
#include <fnmatch.h>
static int terminal;

static FILE *capture_output(void) {
  FILE *file = tmpfile();
  if (!file) finish(CANNOT_RUN, "cannot run here: no temporary file");
  terminal = dup(1);
  dup2(fileno(file), 1);
  return file;
}

static char *captured(FILE *file, size_t *size) {
  static char text[1 << 22];
  fflush(stdout);
  dup2(terminal, 1);
  rewind(file);
  *size = fread(text, 1, sizeof text - 1, file);
  return text;
}
)c";

constexpr char kInterleaving[] = R"c(
static int has_each_character(const char *text, size_t size, const char *needed) {
  int counts[256] = {0};
  while (size > 0) ++counts[(unsigned char)text[--size]];
  while (*needed)
    if (--counts[(unsigned char)*needed++] < 0) return 0;
  return 1;
}
)c";

constexpr char kCheckPrinted[] = R"c(
  size_t size;
  const char *text = captured(output, &size), *allowed ={};
  const int ok = {};
  printf("%s: printf gave\n%s\nexpected, {}:\n%s\n", ok ? "ok" : "WRONG", text, allowed);
  wrong += !ok;
)c";

constexpr char kMain[] = R"c(
static void open_device(const char *wanted) {
  cl_platform_id platforms[16];
  cl_device_id devices[16];
  cl_uint platform_count = 0, count;
  char chosen[2100] = "";
  int best = 0;
  clGetPlatformIDs(16, platforms, &platform_count);
  for (cl_uint p = 0; p < platform_count && p < 16; ++p) {
    if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 16, devices, &count) != CL_SUCCESS) continue;
    for (cl_uint d = 0; d < count && d < 16; ++d) {
      char platform[1024] = "", version[1024] = "", name[1024] = "";
      clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof platform, platform, NULL);
      clGetPlatformInfo(platforms[p], CL_PLATFORM_VERSION, sizeof version, version, NULL);
      clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
      int fit = *wanted ? 4 * !!strcasestr(platform, wanted) + 2 * !!strcasestr(name, wanted) +
                              !!strcasestr(version, wanted)
                        : 1 + 2 * !!strstr(platform, faulty_platform) + !!strstr(name, faulty_device);
      if (fit <= best) continue;
      best = fit, device = devices[d];
      snprintf(chosen, sizeof chosen, "%s: %s", platform, name);
    }
  }
  if (!best) finish(CANNOT_RUN, "cannot run here: no such device");
  puts(chosen);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status, "clCreateContext");
  queue = clCreateCommandQueue(context, device, 0, &status);
  check(status, "clCreateCommandQueue");
}

/* The driver runs in a child process, so that a crash or a hang gives a verdict too. */
static int run(void (*work)(void), int argc, char **argv) {
  if (argc > 2 && atoi(argv[2]) > 0) seconds = atoi(argv[2]);
  verdict = mmap(NULL, sizeof *verdict, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (verdict == MAP_FAILED) return CANNOT_RUN;
  *verdict = CANNOT_RUN;
  if (fork() == 0) {
    alarm(seconds);
    open_device(argc > 1 ? argv[1] : "");
    *verdict = FAULT;
    work();
    finish(wrong ? FAULT : SOUND, wrong ? "FAULT: wrong results" : "PASS");
  }
  int end = 0;
  wait(&end);
  const char *label = *verdict == FAULT ? "FAULT" : "cannot run here";
  if (WIFSIGNALED(end) && WTERMSIG(end) == SIGALRM) printf("%s: no end after %u s\n", label, seconds);
  else if (WIFSIGNALED(end)) printf("%s: the driver crashed: %s\n", label, strsignal(WTERMSIG(end)));
  else if (WEXITSTATUS(end) != 42) printf("%s: the driver exited with %d\n", label, WEXITSTATUS(end));
  return *verdict;
}

int main(int argc, char **argv) {
  setvbuf(stdout, NULL, _IOLBF, 0);
)c";

constexpr char kRunSaveBinary[] = R"c(  if (!(saved = tmpfile())) return CANNOT_RUN;
  if (run(save_binary, argc, argv) != SOUND) return *verdict;
)c";

constexpr char kRunTest[] = R"c(  return run(test, argc, argv);
}
)c";

}  // namespace clv::repro::c
