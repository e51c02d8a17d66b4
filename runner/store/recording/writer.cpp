#include "runner/store/recording/writer.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <set>

#include "runner/base/digest.h"
#include "runner/store/recording/layout.h"

namespace clv::store::recording {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kDraftPrefix = ".draft-";

[[noreturn]] void failToWrite(const fs::path& file, int error) {
  failAt(file, "cannot write it: " + std::generic_category().message(error));
}

void makePrivateFolder(const fs::path& folder) {
  if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) failToWrite(folder, errno);
}

// Not WholeFile: this has to be private from the start, and an application cannot wait for the disk.
void writeByDraft(const fs::path& draftFolder, const fs::path& file, std::string_view bytes) {
  std::string draft = draftFolder / (std::string(kDraftPrefix) + "XXXXXX");
  const int descriptor = mkostemp(draft.data(), O_CLOEXEC);
  if (descriptor < 0) failToWrite(file, errno);
  int error = 0;
  while (!bytes.empty() && error == 0) {
    if (const ssize_t written = write(descriptor, bytes.data(), bytes.size()); written >= 0)
      bytes.remove_prefix(written);
    else if (errno != EINTR)
      error = errno;
  }
  if (close(descriptor) != 0 && error == 0) error = errno;
  if (error == 0 && std::rename(draft.c_str(), file.c_str()) != 0) error = errno;
  if (error == 0) return;
  unlink(draft.c_str());
  failToWrite(file, error);
}

bool holdsOnlyDrafts(const fs::path& folder) {
  return std::ranges::all_of(fs::directory_iterator(folder), [](const fs::directory_entry& entry) {
    return entry.path().filename().native().starts_with(kDraftPrefix);
  });
}

bool wasBuilt(const fs::path& programFile) {
  return parseProgram(readPlainFile(programFile), [](const std::string& hash) { return hash; }).wasBuilt;
}

}  // namespace

void create(const fs::path& folder) {
  std::error_code ignored;  // mkdir gives the cause
  fs::create_directories((folder / "").parent_path().parent_path(), ignored);
  makePrivateFolder(folder);
  if (!fs::is_directory(folder)) failAt(folder, "it is not a folder");
  // Another `record` may be making it at this moment, and its head comes first.
  const bool isEmpty = holdsOnlyDrafts(folder);
  if (isRecording(folder)) return;
  if (!isEmpty) failAt(folder, "it is neither empty nor a recording");
  if (chmod(folder.c_str(), S_IRWXU) != 0) failToWrite(folder, errno);
  writeByDraft(folder, folder / kHeadFile, formatHead());
}

Writer::Writer(const fs::path& folder)
    : Reader(folder), lock_(open((folder / kHeadFile).c_str(), O_RDWR | O_CLOEXEC)) {
  if (lock_ < 0) failToWrite(folder / kHeadFile, errno);
  // On a file system without locks, the worst outcome is a launch too many.
  while (flock(lock_, LOCK_EX) != 0 && errno == EINTR) {
  }
}

Writer::~Writer() {
  flock(lock_, LOCK_UN);  // closing is not enough if the application has forked meanwhile
  close(lock_);
}

void Writer::writeFile(const fs::path& file, std::string_view bytes) const {
  makePrivateFolder(file.parent_path());
  writeByDraft(folder(), file, bytes);
}

bool Writer::hasData(const std::string& hash) const { return fs::exists(dataFile(hash)); }

void Writer::addData(const std::string& hash, std::string_view bytes) {
  if (hasData(hash)) return;
  writeFile(dataFile(hash), bytes);
  addedDataBytes_ += bytes.size();
}

void Writer::addProgramFile(const fs::path& file, const RecordedProgram& program) {
  if (fs::exists(file) && (!program.wasBuilt || wasBuilt(file))) return;
  writeFile(file, formatProgram(program, [&](const std::string& text) {
              std::string hash = hashOf(text);
              addData(hash, text);
              return hash;
            }));
}

void Writer::addProgram(const RecordedProgram& program) {
  makePrivateFolder(folder() / kProgramsFolder);
  addProgramFile(programFolder(program.id) / kProgramFile, program);
}

void Writer::addBinary(const std::string& hash, const RecordedProgram& program) {
  addProgramFile(binaryFile(hash), program);
}

void Writer::addKernel(const std::string& id, const std::string& kernel) {
  const fs::path file = programFolder(id) / kernel / kKernelFile;
  if (!fs::exists(file)) writeFile(file, formatKernel({}));
}

void Writer::addOmission(const std::string& id, const std::string& kernel, const std::string& reason) {
  std::vector<std::string> reasons = omissions(id, kernel);
  if (std::ranges::count(reasons, reason) > 0) return;
  reasons.push_back(reason);
  std::ranges::sort(reasons);
  writeFile(programFolder(id) / kernel / kKernelFile, formatKernel(reasons));
}

std::string Writer::addLaunch(const std::string& id, const StoredLaunch& launch) {
  const std::string text = formatLaunch(launch);
  std::string name = std::string(kLaunchPrefix) + hashOf(text) + ".json";
  writeFile(programFolder(id) / launch.recorded.launch.kernel / name, text);
  return name;
}

void Writer::removeLaunch(const std::string& id, const std::string& kernel, const std::string& fileName) {
  fs::remove(programFolder(id) / kernel / fileName);
}

uint64_t Writer::removeUnusedData() {
  std::set<std::string> used;
  const auto useTexts = [&](const fs::path& file) {
    for (const std::string& hash : textsOf(file)) used.insert(hash);
  };
  for (const std::string& name : namesIn(folder() / kBinariesFolder))
    useTexts(folder() / kBinariesFolder / name);
  for (const std::string& id : programIds()) {
    useTexts(programFolder(id) / kProgramFile);
    for (const std::string& kernel : kernelNames(id))
      for (const StoredLaunch& launch : launches(id, kernel))
        for (const RecordedMemory& memory : launch.recorded.memory) used.insert(memory.file);
  }
  uint64_t bytes = 0;
  for (const std::string& name : namesIn(folder() / kDataFolder)) {
    if (used.contains(name))
      bytes += sizeOfPlainFile(dataFile(name));
    else if (isHash(name))
      fs::remove(dataFile(name));
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder()))
    if (entry.path().filename().string().starts_with(kDraftPrefix)) fs::remove(entry);
  return bytes;
}

}  // namespace clv::store::recording
