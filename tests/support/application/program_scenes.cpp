// Ways to come by a program.
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "tests/support/application/host.h"

namespace application {
namespace {

namespace fs = std::filesystem;

// They lie in another folder in each run, and are gone as soon as the program is built.
void includes() {
  const fs::path folder = fs::absolute("headers-" + std::to_string(getpid()));
  fs::create_directories(folder / "inner");
  const char* factor = std::getenv("APPLICATION_FACTOR");
  std::ofstream(folder / "inner/outer.h") << "#include \"factor.h\"\n#define LAST \"last.h\"\n";
  std::ofstream(folder / "inner/factor.h") << "#define FACTOR " << (factor != nullptr ? factor : "5") << "\n";
  std::ofstream(folder / "computed.h") << "#define TERM 11\n";
  std::ofstream(folder / "last.h") << "#define MASK 0xfff\n";
  std::ofstream(folder / "unused.h") << "#error\n";
  const Host host;
  const cl::Program program = host.build(R"(
#define QUOTED(x) #x
#define STRING(x) QUOTED(x)
 # include <inner/outer.h> // #include "unused.h"
/*
#include "unused.h"
*/
#include STRING(FOLDER/computed.h)
#include LAST
)" + mapping("included", "(in[i] * FACTOR + TERM + k) & MASK"),
                                         "-I " + folder.string() + " -D FOLDER=" + folder.string());
  fs::remove_all(folder);
  host.map({program, "included"});
}

void linking() {
  const Host host;
  const cl::Program header(host.context, "uint twice(uint x);\n");
  const cl::Program caller(host.context, "#include \"twice.h\"\n" + mapping("linked", "twice(in[i]) + k"));
  const cl::Program callee(host.context, "uint twice(uint x) { return x * TWO; }\n");
  const char* name = "twice.h";
  if (const cl_int status = clCompileProgram(caller(), 0, nullptr, "", 1, &header(), &name, nullptr, nullptr))
    throw cl::Error(status, "clCompileProgram");
  callee.compile("-DTWO=2");
  host.map({cl::linkProgram(caller, callee), "linked"});
}

// Keeps a binary in a file, and builds from source only if that is missing or refused.
void cachedBinary() {
  const Host host;
  cl::Program program;
  try {
    std::ifstream file("cache.bin", std::ios::binary);
    program = cl::Program(host.context, {host.device}, {{std::istreambuf_iterator<char>(file), {}}});
    program.build();
    std::fputs("from the cache\n", stderr);
  } catch (const cl::Error&) {
    program = host.build(mapping("cached"), "-DUNUSED=1");
    const std::vector<unsigned char> binary = program.getInfo<CL_PROGRAM_BINARIES>().at(0);
    std::ofstream("cache.bin", std::ios::binary) << std::string(binary.begin(), binary.end());
  }
  host.map({program, "cached"});
}

void rebuilding() {
  const Host host;
  const cl::Program program(host.context, mapping("rebuilt", "in[i] * FACTOR + k"));
  for (const char* options : {"-DFACTOR=2", "-DFACTOR=undeclared", "-DFACTOR=3"}) {
    try {
      program.build(options);
    } catch (const cl::Error&) {
      continue;
    }
    std::vector<cl::Kernel> kernels;
    cl::Program(program).createKernels(&kernels);
    host.map(kernels.at(0));
  }
}

// The kernel is all that is left of its program.
void programFromKernel() {
  const Host host;
  const cl::Kernel first = host.kernel("first", mapping("first") + mapping("second"));
  host.map({first.getInfo<CL_KERNEL_PROGRAM>(), "second"});
}

}  // namespace

Scenes programScenes() {
  return {{"includes", includes},
          {"link", linking},
          {"binary", cachedBinary},
          {"rebuild", rebuilding},
          {"program-from-kernel", programFromKernel}};
}

}  // namespace application
