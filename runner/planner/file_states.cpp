#include "runner/planner/file_states.h"

#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <memory>
#include <span>

#include "runner/base/digest.h"

namespace clv::planner {
namespace {

constexpr uint64_t kLargestIncludedFile = 64 << 20;
constexpr const char *kMissing = "missing", *kFolder = "folder";

int64_t nanosecondsOf(const timespec& time) { return time.tv_sec * int64_t{1'000'000'000} + time.tv_nsec; }

// The linker's hash of an executable or a library, or nothing.
std::string_view buildIdOf(const dl_phdr_info& object) {
  for (const ElfW(Phdr) & segment : std::span(object.dlpi_phdr, object.dlpi_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    const size_t alignment = segment.p_align == 8 ? 8 : 4;
    const auto aligned = [&](size_t offset) { return (offset + alignment - 1) / alignment * alignment; };
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
    const char* notes = reinterpret_cast<const char*>(object.dlpi_addr + segment.p_vaddr);
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment.p_memsz;) {
      const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(notes + at);
      const size_t name = at + sizeof note, contents = aligned(name + note.n_namesz);
      if (note.n_type == NT_GNU_BUILD_ID && std::string_view(notes + name, note.n_namesz).starts_with("GNU"))
        return {notes + contents, note.n_descsz};
      at = aligned(contents + note.n_descsz);
    }
  }
  return {};
}

int addLoadedObject(dl_phdr_info* object, size_t /*size*/, void* loaded) {
  LoadedCode& code = *static_cast<LoadedCode*>(loaded);
  std::string path = object->dlpi_name;
  if (path.empty()) {
    const std::unique_ptr<char, decltype(&std::free)> self(realpath("/proc/self/exe", nullptr), &std::free);
    path = self ? self.get() : "/proc/self/exe";
  }
  if (path.find('/') == std::string::npos) return 0;  // the kernel's own library
  const std::string& stamp = code.stamps[path] = stampOf(path);
  const std::string_view buildId = buildIdOf(*object);
  code.identity = hashOf(code.identity + std::string(buildId.empty() ? stamp : buildId));
  return 0;
}

}  // namespace

std::optional<std::string> readRegularFile(const std::string& path, uint64_t mostBytes) {
  const int file = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) return std::nullopt;
  std::optional<std::string> bytes;
  struct stat status {};
  if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
      static_cast<uint64_t>(status.st_size) <= mostBytes) {
    // One byte more shows a file that grows, or whose size is made up, as in /proc.
    bytes.emplace(status.st_size + 1, '\0');
    if (read(file, bytes->data(), bytes->size()) == status.st_size) {
      bytes->pop_back();
    } else {
      bytes.reset();
    }
  }
  close(file);
  return bytes;
}

std::optional<std::string> contentStateOf(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0)
    return errno == ENOENT || errno == ENOTDIR ? std::optional<std::string>(kMissing) : std::nullopt;
  if (S_ISDIR(status.st_mode)) return kFolder;
  if (!S_ISREG(status.st_mode)) return std::nullopt;
  const std::optional<std::string> bytes = readRegularFile(path, kLargestIncludedFile);
  if (!bytes) return std::nullopt;
  return hashOf(*bytes);
}

std::string stampOf(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return kMissing;
  return std::to_string(status.st_ino) + " " + std::to_string(status.st_size) + " " +
         std::to_string(nanosecondsOf(status.st_mtim)) + " " + std::to_string(nanosecondsOf(status.st_ctim));
}

int64_t fileTimeNow() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return nanosecondsOf(now);
}

std::optional<FileStates> steadyStatesOf(const std::map<std::string, bool>& found, int64_t since) {
  FileStates states;
  for (const auto& [path, wasFound] : found) {
    const std::optional<std::string> state = contentStateOf(path);
    if (!state || wasFound != (*state != kMissing)) return std::nullopt;
    struct stat status {};
    if (wasFound && *state != kFolder &&
        (stat(path.c_str(), &status) != 0 || nanosecondsOf(status.st_ctim) >= since))
      return std::nullopt;
    states[path] = *state;
  }
  return states;
}

LoadedCode loadedCode() {
  LoadedCode code;
  dl_iterate_phdr(addLoadedObject, &code);
  return code;
}

}  // namespace clv::planner
