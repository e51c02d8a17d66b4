// An OpenCL application for the tests of `record`. Each argument names a scene, which has one habit of real
// applications. Some scenes write files in the working directory.
#include <cstdio>

#include "tests/support/application/host.h"

int main(int argc, char** argv) {
  using namespace application;
  Scenes scenes = memoryScenes();
  scenes.merge(programScenes());
  scenes.merge(orderScenes());
  if (argc < 2)
    for (const auto& [name, scene] : scenes) std::puts(name.c_str());
  try {
    for (int i = 1; i < argc; ++i) scenes.at(argv[i])();
    return 0;
  } catch (const cl::Error& error) {
    std::fprintf(stderr, "%s: error %d\n", error.what(), error.err());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
  return 1;
}
