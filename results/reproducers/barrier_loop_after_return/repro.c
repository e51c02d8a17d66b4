/* pocl-7.1 (cpu-haswell-AMD EPYC): crash: SIGSEGV while running a launch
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
    "float test_syr2k_local_float_u4_4x8_gather_global() {\n"
    "  return 0.0f;\n"
    "}\n"
    "void test_syr2k_local_float_u4_4x8_store(float v, global float *p) {\n"
    "  *p = v;\n"
    "}\n"
    "kernel void test_syr2k_local_float_u4_4x8(global float *c, int ni, int nk) {\n"
    "  int i = get_global_id(1), j = get_global_id(0) * 1;\n"
    "  float sum = 0;\n"
    "  local float rows[2][8][8];\n"
    "  int y = get_local_id(1);\n"
    "  if (get_group_id(0) * 4 >= (get_group_id(1) + 1) * 8)\n"
    "    return;\n"
    "  for (int first = 0; first < nk; first += 8) {\n"
    "    int count = nk - first;\n"
    "    for (int k = 0; 0; k += 4) {\n"
    "      rows[0][y][k] = 0.0f;\n"
    "      rows[1][y][k] = 0.0f;\n"
    "    }\n"
    "    test_syr2k_local_float_u4_4x8_gather_global();\n"
    "    test_syr2k_local_float_u4_4x8_gather_global();\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "#pragma unroll 4\n"
    "    for (int k = 0; k < count; ++k)\n"
    "      sum += 1.0f;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  }\n"
    "  test_syr2k_local_float_u4_4x8_store(0.0f * sum, c + i * ni + j);\n"
    "}\n";
static const char options[] = "-cl-std=CL1.2";

/* The default device, where it is present. */
static const char faulty_platform[] = "Portable Computing Language";
static const char faulty_device[] = "cpu-haswell-AMD EPYC";
static const char faulty_call[] = ""; /* the one that returned an error, if any did */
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

  static const cl_float data0[] = {1.0f};
  struct memory memory0 = filled("c", 724, data0, sizeof data0);
  create_buffer(&memory0);

  cl_kernel kernel = clCreateKernel(program, "test_syr2k_local_float_u4_4x8", &status);
  check(status, "clCreateKernel");
  CALL(clSetKernelArg, kernel, 0, sizeof(cl_mem), &memory0.handle);
  static const cl_int argument1[] = {23};
  CALL(clSetKernelArg, kernel, 1, sizeof argument1, &argument1);
  static const cl_int argument2[] = {0};
  CALL(clSetKernelArg, kernel, 2, sizeof argument2, &argument2);
  const size_t global[] = {4, 8}, local[] = {4, 8};
  cl_event event;
  CALL(clEnqueueNDRangeKernel, queue, kernel, 2, NULL, global, local, 0, NULL, &event);
  CALL(clFinish, queue);
  CALL(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  if (status < 0) finish(FAULT, "FAULT: the launch ended in an error");

  read_buffer(&memory0);
  EXPECT(memory0, 0, 4, 'f', "c[0]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 4, 4, 'f', "c[1]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 8, 4, 'f', "c[2]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 12, 4, 'f', "c[3]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 92, 4, 'f', "c[23]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 96, 4, 'f', "c[24]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 100, 4, 'f', "c[25]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 104, 4, 'f', "c[26]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 184, 4, 'f', "c[46]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 188, 4, 'f', "c[47]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 192, 4, 'f', "c[48]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 196, 4, 'f', "c[49]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 276, 4, 'f', "c[69]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 280, 4, 'f', "c[70]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 284, 4, 'f', "c[71]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 288, 4, 'f', "c[72]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 368, 4, 'f', "c[92]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 372, 4, 'f', "c[93]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 376, 4, 'f', "c[94]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 380, 4, 'f', "c[95]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 460, 4, 'f', "c[115]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 464, 4, 'f', "c[116]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 468, 4, 'f', "c[117]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 472, 4, 'f', "c[118]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 552, 4, 'f', "c[138]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 556, 4, 'f', "c[139]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 560, 4, 'f', "c[140]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 564, 4, 'f', "c[141]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 644, 4, 'f', "c[161]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 648, 4, 'f', "c[162]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 652, 4, 'f', "c[163]", "0x00000000 (0)",
         x == 0x0);
  EXPECT(memory0, 656, 4, 'f', "c[164]", "0x00000000 (0)",
         x == 0x0);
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
