#include "runner/store/folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <csignal>
#include <filesystem>

#include "runner/base/files.h"
#include "runner/store/file_names.h"
#include "runner/store/reader.h"
#include "runner/store/resumable.h"

namespace clv::store {
namespace {

namespace fs = std::filesystem;

std::optional<Run> earlierRunIn(const std::string& folder) {
  try {
    return readRun(folder);
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

// run.json comes last, so that a removal that is cut short still leaves a run that can be told as ours.
std::vector<std::string> filesOf(const std::string& folder, const std::vector<std::string>& deviceFolders) {
  std::vector<std::string> files(kStreamFiles.rbegin(), kStreamFiles.rend());
  for (std::string& name : files) name.insert(0, folder);
  for (const char* name :
       {kJournalFile, kAllStatusesFile, kFailuresFile, "/index.html", "/junit.xml", "/report.md"})
    files.push_back(folder + name);
  for (const std::string& own : deviceFolders) {
    for (const char* name : {kAllStatusesFile, kFailuresFile})
      files.push_back((fs::path(folder) / own).string() + name);
  }
  files.push_back(folder + kRunFile);
  return files;
}

}  // namespace

Folder::Folder(std::string path) : path_(std::move(path)) {
  // A write beyond RLIMIT_FSIZE is to fail like one to a full disk. Unlike SIG_IGN, workers do not inherit
  // this.
  std::signal(SIGXFSZ, [](int /*signal*/) {});
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) throw std::system_error(error, "cannot write " + path_);
  lock_ = open((path_ + "/.lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock_ < 0) throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
  // Some cluster file systems have no locks, which is no reason to refuse a run.
  if (flock(lock_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  close(lock_);
  throw std::runtime_error("another clverdict is writing to " + path_ +
                           "; wait for it, or choose another --out");
}

Folder::~Folder() { close(lock_); }

void Folder::requireNoResults() const {
  if (const std::optional<Run> run = earlierRunIn(path_)) {
    throw std::runtime_error(path_ + (run->finished ? " holds a finished run" : " holds an unfinished run") +
                             "; add --overwrite to replace it, or choose another --out");
  }
  for (const std::string& file : filesOf(path_, {})) {
    if (fs::exists(fs::symlink_status(file)))
      throw std::runtime_error(file + " exists; add --overwrite to replace it, or choose another --out");
  }
}

void Folder::removeResults() const {
  const std::optional<Run> run = earlierRunIn(path_);
  const std::vector<std::string> deviceFolders = run ? deviceFoldersOf(*run) : std::vector<std::string>{};
  for (const std::string& file : filesOf(path_, deviceFolders)) {
    if (unlink(file.c_str()) != 0 && errno != ENOENT)
      throw std::system_error(errno, std::generic_category(), "cannot replace " + file);
    unlink((file + WholeFile::kDraftSuffix).c_str());
  }
  for (const std::string& own : deviceFolders) rmdir((path_ + "/" + own).c_str());  // only if it is empty
}

void requireNothingToResume(const std::string& folder) {
  if (const std::optional<Run> run = earlierRunIn(folder); run && isResumable(*run)) {
    throw std::runtime_error(folder +
                             " holds an unfinished run; add --resume to finish it or --overwrite to replace "
                             "it, or choose another --out");
  }
}

bool isSameFolder(const std::string& a, const std::string& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing);
}

std::vector<std::string> deviceFoldersOf(const Run& run) {
  if (run.devices.size() == 1) return {"."};
  std::vector<std::string> folders;
  std::map<std::string, int> uses;
  for (const Device& device : run.devices) {
    // The name may come from someone else's run.json.
    std::string name = device.driver;
    std::replace_if(
        name.begin(), name.end(),
        [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '-'; }, '_');
    if (name.empty() || name.front() == '.') name.insert(0, "_");
    const int use = ++uses[name];
    folders.push_back(name + (use > 1 ? "~" + std::to_string(use) : ""));
  }
  return folders;
}

}  // namespace clv::store
