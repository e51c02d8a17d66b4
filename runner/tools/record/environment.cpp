#include "runner/tools/record/environment.h"

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "runner/base/environment.h"
#include "runner/base/text.h"
#include "runner/tools/record/run_state.h"

namespace clv::record {
namespace {

constexpr const char* kLayerFile = "libclverdict-record.so";

std::string layerPath() {
  std::string path = std::filesystem::read_symlink("/proc/self/exe").replace_filename(kLayerFile);
  if (!std::filesystem::exists(path)) throw std::runtime_error("cannot record without " + path);
  if (path.find(':') != std::string::npos)
    throw std::runtime_error("no OpenCL loader takes a path with a colon, as in " + path);
  return path;
}

// The last layer is the nearest to the application. That of an outer `record` would keep everything again.
std::string endingWithLayer(const char* variable, const std::string& layer) {
  std::vector<std::string> libraries = text::split(environmentValue(variable), ":");
  std::erase_if(libraries, [](const std::string& library) { return library.ends_with(kLayerFile); });
  libraries.push_back(layer);
  return text::join(libraries, ":");
}

}  // namespace

Variables variablesForApplication(const std::string& stateFile) {
  const std::string layer = layerPath();
  return {
      {kRunStateVariable, stateFile},
      {"OPENCL_LAYERS", endingWithLayer("OPENCL_LAYERS", layer)},
      // For a loader without layers: see layer/without_layers.cpp.
      {"OCL_ICD_FILENAMES", endingWithLayer("OCL_ICD_FILENAMES", layer)},
      // These libraries would load binaries from an earlier run, and show no source.
      {"PYOPENCL_NO_CACHE", "1"},
      {"OPENCV_OPENCL_CACHE_ENABLE", "0"},
      {"CLFFT_CACHE_PATH", std::nullopt},
      {"VIENNACL_CACHE_PATH", std::nullopt},
  };
}

std::string binaryCacheFolder() {
  return environmentValue("CLVERDICT_CACHE_MIB") == "0" ? "" : cacheFolder("binaries");
}

}  // namespace clv::record
