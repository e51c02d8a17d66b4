/* nvidia-580.178 (NVIDIA H200): fail: clFinish returned CL_INVALID_COMMAND_QUEUE
 *
 *   cc repro.c -lOpenCL && ./a.out [PART_OF_A_PLATFORM_OR_DEVICE_NAME [SECONDS]]
 *
 * Exits 1 on the fault, 0 if the results are among those that OpenCL allows, and 2 if it cannot run here.
 * Written by clverdict. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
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

static const char *source =
    "kernel void k(constant char *in, int n, uint m, global uint *v0_out, global long8 *v1_out,\n"
    "              global uint8 *v2_out) {\n"
    "  uint group = get_group_id(0);\n"
    "  uint size = get_local_size(0);\n"
    "  uint gid = get_global_id(0);\n"
    "  uint lid = get_local_id(0);\n"
    "  uint v0 = mad24(size >> 20, m >> 16, size >> 2);\n"
    "  long8 v1[2] = {(long8)((long)n), (long8)(-6L)};\n"
    "  uint8 v2 = (uint8)((uint4)(v0), (uint4)(gid));\n"
    "  v0 |= (any((long)v0) || ((lid & 2) && (v2.s3 & 2))) ? 0u : 1u;\n"
    "  if (!(lid % 4 == 1)) {\n"
    "    uint8 t3[2] = {(uint8)(2u), (uint8)(0x100u)};\n"
    "    v0 -= rotate(m, 0xffffffffu) / ((group & 63u) + 1u);\n"
    "  } else {\n"
    "    if (all(convert_long8(v2))) {\n"
    "      v1[gid % 2] =\n"
    "          as_long8(abs_diff(as_long8(v1[1] > shuffle2((long8)((long)in[(uchar)(lid + 250)]),\n"
    "                                                      v1[n % 2], (ulong8)((ulong)n))),\n"
    "                            (long8)((long)in[(gid + m) % 32])));\n"
    "    } else {\n"
    "      v2 += v2 % ((convert_uint8(v1[gid % 2].s1063.s10021030) & 63u) + 1u);\n"
    "    }\n"
    "  }\n"
    "  v2.s0 -= lid;\n"
    "  v0_out[gid] = v0;\n"
    "}\n";
static const char options[] = "-cl-opt-disable -cl-std=CL1.2";

/* The default device, where it is present. */
static const char faulty_platform[] = "NVIDIA CUDA";
static const char faulty_device[] = "NVIDIA H200";
static const char faulty_call[] = "clFinish"; /* the one that returned an error, if any did */
static unsigned seconds = 128; /* after which the driver counts as hung */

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

static void create_buffer(struct memory *m) {
  m->handle = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, m->size, m->before, &status);
  check(status, "clCreateBuffer");
}
#define read_buffer(m) CALL(clEnqueueReadBuffer, queue, (m)->handle, CL_TRUE, 0, (m)->size, (m)->after, 0, NULL, NULL)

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

static void test(void) {
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  check(status, "clCreateProgramWithSource");
  status = clBuildProgram(program, 1, &device, options, NULL, NULL);
  static char messages[1 << 20];
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof messages, messages, NULL);
  if (status != CL_SUCCESS) puts(messages);
  check(status, "clBuildProgram");

  static const cl_char data0[] = {-4, -99, -113, 107, 10, -34, -89, -40, -110, 17, -72, 22, -29, 4, 80, 44, -122,
      -76, -39, -45, 62, -68, -22, 116, 44, 40, -30, 55, 65, -15, -62, 74, -127, -87, 69,
      -15, -116, -28, 67, 34, 14, 65, 112, 3, 59, 114, -42, 36, 67, -111, -54, -97, -22,
      90, 55, -108, -124, -40, 77, 16, 103, 33, -58, -50, -76};
  struct memory memory0 = filled("in", 65, data0, sizeof data0);
  create_buffer(&memory0);

  static const cl_uint data1[] = {61, 84, 70, 78, 36, 18, 45, 4, 66, 14, 15, 90, 48, 31, 87, 30, 46};
  struct memory memory1 = filled("v0_out", 68, data1, sizeof data1);
  create_buffer(&memory1);

  static const cl_long data2[] = {3, 38, 39, 14, 88, 61, 77, 94, 11, 22, 80, 90, 8, 87, 5, 65};
  struct memory memory2 = filled("v1_out", 128, data2, sizeof data2);
  create_buffer(&memory2);

  static const cl_uint data3[] = {57, 13, 92, 26, 51, 48, 80, 19, 27, 31, 85, 98, 48, 23, 96, 34, 95, 87, 48, 22, 3,
      57, 32, 59};
  struct memory memory3 = filled("v2_out", 96, data3, sizeof data3);
  create_buffer(&memory3);

  cl_kernel kernel = clCreateKernel(program, "k", &status);
  check(status, "clCreateKernel");
  CALL(clSetKernelArg, kernel, 0, sizeof(cl_mem), &memory0.handle);
  static const cl_int argument1[] = {0};
  CALL(clSetKernelArg, kernel, 1, sizeof argument1, &argument1);
  static const cl_uint argument2[] = {0};
  CALL(clSetKernelArg, kernel, 2, sizeof argument2, &argument2);
  CALL(clSetKernelArg, kernel, 3, sizeof(cl_mem), &memory1.handle);
  CALL(clSetKernelArg, kernel, 4, sizeof(cl_mem), &memory2.handle);
  CALL(clSetKernelArg, kernel, 5, sizeof(cl_mem), &memory3.handle);
  const size_t global[] = {1}, local[] = {1};
  cl_event event;
  CALL(clEnqueueNDRangeKernel, queue, kernel, 1, NULL, global, local, 0, NULL, &event);
  CALL(clFinish, queue);
  CALL(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  if (status < 0) finish(FAULT, "FAULT: the launch ended in an error");

  read_buffer(&memory0);
  expect_rest_unchanged(&memory0);

  read_buffer(&memory1);
  EXPECT(memory1, 0, 4, 'u', "v0_out[0]", "0x00000001 (1)",
         x == 0x1);
  expect_rest_unchanged(&memory1);

  read_buffer(&memory2);
  expect_rest_unchanged(&memory2);

  read_buffer(&memory3);
  expect_rest_unchanged(&memory3);
}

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
      char platform[1024] = "", name[1024] = "";
      clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof platform, platform, NULL);
      clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
      int fit = *wanted ? 2 * !!strcasestr(platform, wanted) + !!strcasestr(name, wanted)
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
int main(int argc, char **argv) {
  if (argc > 2 && atoi(argv[2]) > 0) seconds = atoi(argv[2]);
  setvbuf(stdout, NULL, _IOLBF, 0);
  verdict = mmap(NULL, sizeof *verdict, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (verdict == MAP_FAILED) return CANNOT_RUN;
  *verdict = CANNOT_RUN;
  if (fork() == 0) {
    alarm(seconds);
    open_device(argc > 1 ? argv[1] : "");
    *verdict = FAULT;
    test();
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
