/* intel-2026.22 (AMD EPYC): fail: out[1].c[1] is 0x0000 (0), allowed 0x0001 (1); it still has its initial value; 12 more wrong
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
    "typedef struct {\n"
    "  ushort a[2];\n"
    "  uchar b;\n"
    "  ushort c[4];\n"
    "} Record;\n"
    "__attribute__((noinline)) Record same(Record x) {\n"
    "  return x;\n"
    "}\n"
    "kernel void k(global Record *out) {\n"
    "  Record r = {{0}};\n"
    "  r.c[1] = get_global_id(0);\n"
    "  out[get_global_id(0)] = same(r);\n"
    "}\n";
static const char options[] = "-cl-std=CL1.2";

/* The default device, where it is present. */
static const char faulty_platform[] = "Intel(R) OpenCL";
static const char faulty_device[] = "AMD EPYC";
static const char faulty_call[] = ""; /* the one that returned an error, if any did */
static unsigned seconds = 126; /* after which the driver counts as hung */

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

static void ignore(struct memory *m, size_t offset, size_t size) {
  memcpy(m->after + offset, m->before + offset, size);
}

static void test(void) {
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  check(status, "clCreateProgramWithSource");
  status = clBuildProgram(program, 1, &device, options, NULL, NULL);
  static char messages[1 << 20];
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof messages, messages, NULL);
  if (status != CL_SUCCESS) puts(messages);
  check(status, "clBuildProgram");

  static const cl_uint data0[] = {0, 0xa500, 0, 0, 0xa5000000, 0, 0}; /* as bits */
  struct memory memory0 = filled("out", 176, data0, sizeof data0);
  create_buffer(&memory0);

  cl_kernel kernel = clCreateKernel(program, "k", &status);
  check(status, "clCreateKernel");
  CALL(clSetKernelArg, kernel, 0, sizeof(cl_mem), &memory0.handle);
  const size_t global[] = {8}, local[] = {8};
  cl_event event;
  CALL(clEnqueueNDRangeKernel, queue, kernel, 1, NULL, global, local, 0, NULL, &event);
  CALL(clFinish, queue);
  CALL(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  if (status < 0) finish(FAULT, "FAULT: the launch ended in an error");

  read_buffer(&memory0);
  EXPECT(memory0, 0, 2, 'u', "out[0].a[0]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 2, 2, 'u', "out[0].a[1]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 4, 1, 'u', "out[0].b", "0x00 (0)",
         x == 0x0);
  EXPECT(memory0, 6, 2, 'u', "out[0].c[0]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 8, 2, 'u', "out[0].c[1]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 10, 2, 'u', "out[0].c[2]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 12, 2, 'u', "out[0].c[3]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 14, 2, 'u', "out[1].a[0]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 16, 2, 'u', "out[1].a[1]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 18, 1, 'u', "out[1].b", "0x00 (0)",
         x == 0x0);
  ignore(&memory0, 5, 1);
  EXPECT(memory0, 20, 2, 'u', "out[1].c[0]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 22, 2, 'u', "out[1].c[1]", "0x0001 (1)",
         x == 0x1);
  EXPECT(memory0, 24, 2, 'u', "out[1].c[2]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 26, 2, 'u', "out[1].c[3]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 28, 2, 'u', "out[2].a[0]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 30, 2, 'u', "out[2].a[1]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 32, 1, 'u', "out[2].b", "0x00 (0)",
         x == 0x0);
  ignore(&memory0, 19, 1);
  EXPECT(memory0, 34, 2, 'u', "out[2].c[0]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 36, 2, 'u', "out[2].c[1]", "0x0002 (2)",
         x == 0x2);
  EXPECT(memory0, 38, 2, 'u', "out[2].c[2]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 40, 2, 'u', "out[2].c[3]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 42, 2, 'u', "out[3].a[0]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 44, 2, 'u', "out[3].a[1]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 46, 1, 'u', "out[3].b", "0x00 (0)",
         x == 0x0);
  ignore(&memory0, 33, 1);
  EXPECT(memory0, 48, 2, 'u', "out[3].c[0]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 50, 2, 'u', "out[3].c[1]", "0x0003 (3)",
         x == 0x3);
  EXPECT(memory0, 52, 2, 'u', "out[3].c[2]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 54, 2, 'u', "out[3].c[3]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 56, 2, 'u', "out[4].a[0]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 58, 2, 'u', "out[4].a[1]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 60, 1, 'u', "out[4].b", "0x00 (0)",
         x == 0x0);
  ignore(&memory0, 47, 1);
  EXPECT(memory0, 62, 2, 'u', "out[4].c[0]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 64, 2, 'u', "out[4].c[1]", "0x0004 (4)",
         x == 0x4);
  EXPECT(memory0, 66, 2, 'u', "out[4].c[2]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 68, 2, 'u', "out[4].c[3]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 70, 2, 'u', "out[5].a[0]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 72, 2, 'u', "out[5].a[1]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 74, 1, 'u', "out[5].b", "0x00 (0)",
         x == 0x0);
  ignore(&memory0, 61, 1);
  EXPECT(memory0, 76, 2, 'u', "out[5].c[0]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 78, 2, 'u', "out[5].c[1]", "0x0005 (5)",
         x == 0x5);
  EXPECT(memory0, 80, 2, 'u', "out[5].c[2]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 82, 2, 'u', "out[5].c[3]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 84, 2, 'u', "out[6].a[0]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 86, 2, 'u', "out[6].a[1]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 88, 1, 'u', "out[6].b", "0x00 (0)",
         x == 0x0);
  ignore(&memory0, 75, 1);
  EXPECT(memory0, 90, 2, 'u', "out[6].c[0]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 92, 2, 'u', "out[6].c[1]", "0x0006 (6)",
         x == 0x6);
  EXPECT(memory0, 94, 2, 'u', "out[6].c[2]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 96, 2, 'u', "out[6].c[3]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 98, 2, 'u', "out[7].a[0]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 100, 2, 'u', "out[7].a[1]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 102, 1, 'u', "out[7].b", "0x00 (0)",
         x == 0x0);
  ignore(&memory0, 89, 1);
  EXPECT(memory0, 104, 2, 'u', "out[7].c[0]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 106, 2, 'u', "out[7].c[1]", "0x0007 (7)",
         x == 0x7);
  EXPECT(memory0, 108, 2, 'u', "out[7].c[2]", "0x0000 (0)",
         x == 0x0);
  EXPECT(memory0, 110, 2, 'u', "out[7].c[3]", "0x0000 (0)",
         x == 0x0);
  ignore(&memory0, 103, 1);
  expect_rest_unchanged(&memory0);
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
