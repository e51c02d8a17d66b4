#include "runner/device/driver_sandbox.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>

#include "runner/base/text.h"

namespace clv::device {
namespace {

namespace fs = std::filesystem;
using Paths = std::set<fs::path>;

std::vector<std::string> pathsInVariable(const char* name) {
  const char* value = std::getenv(name);
  return text::split(value != nullptr ? value : "", ":");
}

std::vector<fs::path> entriesOf(const fs::path& folder) {
  std::error_code ignored;
  return {fs::directory_iterator(folder, ignored), fs::directory_iterator()};
}

// Whether the user's home, work or temporary files lie in it.
bool holdsUsersFiles(const fs::path& folder) {
  std::error_code ignored;
  std::vector<std::string> own = pathsInVariable("HOME");
  own.insert(own.end(), {fs::current_path(ignored), fs::temp_directory_path(ignored), "/tmp"});
  const fs::path real = fs::weakly_canonical(fs::absolute(folder, ignored), ignored);
  return std::ranges::any_of(own, [&](const std::string& each) {
    const fs::path way = fs::weakly_canonical(each, ignored).lexically_relative(real);
    return !way.empty() && *way.begin() != "..";
  });
}

void addFolderOfCode(const fs::path& folder, Paths& paths) {
  if (!holdsUsersFiles(folder)) {
    paths.insert(folder);
    return;
  }
  for (const fs::path& entry : entriesOf(folder)) {
    if (entry.extension() == ".so" || entry.extension() == ".icd" ||
        entry.filename().native().find(".so.") != std::string::npos)
      paths.insert(entry);
  }
}

void addInstallation(const fs::path& prefix, Paths& paths) {
  for (const char* part :
       {"bin", "sbin", "etc/OpenCL", "include", "lib", "lib32", "lib64", "libexec", "share/pocl"})
    paths.insert(prefix / part);
  // In ~/.local, that folder has the data of the user's other programs.
  if (prefix.filename() != ".local" && !holdsUsersFiles(prefix / "share")) paths.insert(prefix / "share");
  for (const fs::path& entry : entriesOf(prefix)) {
    if (entry.filename().native().find("-linux-") != std::string::npos)
      paths.insert(entry);  // a toolchain's own
  }
}

// A driver that is not installed finds its headers and its builtins where it was built, and in its sources.
void addBuildTree(const fs::path& folder, Paths& paths) {
  constexpr std::string_view kSources = "CMAKE_HOME_DIRECTORY:INTERNAL=";
  for (fs::path tree = folder; tree.has_relative_path(); tree = tree.parent_path()) {
    std::ifstream cache(tree / "CMakeCache.txt");
    std::error_code ignored;
    if (!cache && !fs::exists(tree / "build.ninja", ignored)) continue;
    paths.insert(tree);
    for (std::string line; std::getline(cache, line);) {
      if (!line.starts_with(kSources)) continue;
      for (const char* part : {"include", "lib"}) paths.insert(fs::path(line.substr(kSources.size())) / part);
    }
    return;
  }
}

Paths placesOfCode(const std::vector<std::string>& loadedFiles) {
  Paths paths{loadedFiles.begin(), loadedFiles.end()}, folders, prefixes{"/", "/usr", "/usr/local"};
  for (const std::string& file : loadedFiles) folders.insert(fs::path(file).parent_path());
  for (const fs::path& folder : folders) {
    addFolderOfCode(folder, paths);
    addBuildTree(folder, paths);
    for (fs::path above = folder; above.has_relative_path(); above = above.parent_path()) {
      if (above.filename() == "lib" || above.filename() == "lib64") prefixes.insert(above.parent_path());
    }
  }
  for (const fs::path& prefix : prefixes) addInstallation(prefix, paths);
  for (const char* name :
       {"PATH", "LD_LIBRARY_PATH", "OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH", "OPENCL_LAYER_PATH"}) {
    for (const std::string& place : pathsInVariable(name)) addFolderOfCode(place, paths);
  }
  return paths;
}

std::vector<std::string> deviceFiles() {
  static const std::set<fs::path> kNoDevices{"block", "disk", "mapper", "mqueue", "pts", "shm"};
  std::vector<std::string> files;
  for (const fs::path& entry : entriesOf("/dev")) {
    std::error_code ignored;
    const fs::file_type type = fs::symlink_status(entry, ignored).type();
    if (type == fs::file_type::character ||
        (type == fs::file_type::directory && !kNoDevices.contains(entry.filename())))
      files.push_back(entry);
  }
  return files;
}

}  // namespace

process::Sandbox sandboxFor(const std::vector<std::string>& loadedFiles) {
  process::Sandbox sandbox{
      .readable = {"/sys", "/gnu/store", "/nix/store", "/etc/ld.so.cache", "/etc/ld.so.conf",
                   "/etc/ld.so.conf.d", "/etc/drirc", "/etc/os-release", "/etc/debian_version",
                   "/etc/localtime", "/etc/nvidia"},
      .writable = deviceFiles()};
  // Drivers name their threads there. Landlock keeps other processes' files out of reach.
  sandbox.writable.emplace_back("/proc");
  for (const fs::path& path : placesOfCode(loadedFiles)) sandbox.readable.push_back(path);
  for (std::string& path : pathsInVariable("CLVERDICT_SANDBOX_ALLOW"))
    sandbox.writable.push_back(std::move(path));
  // The shim is told where to leave its marks.
  for (const char* name : {"CLVERDICT_SHIM_ONCE", "CLVERDICT_SHIM_MARK"}) {
    for (const std::string& mark : pathsInVariable(name))
      sandbox.writable.push_back(fs::absolute(mark).parent_path());
  }
  return sandbox;
}

}  // namespace clv::device
