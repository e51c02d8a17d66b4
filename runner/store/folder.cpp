#include "runner/store/folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <csignal>
#include <filesystem>

#include <fstream>
#include "runner/base/files.h"
#include "runner/base/text.h"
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

constexpr const char* kMarkdownFile = "/report.md";

bool exists(const std::string& file) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(file, ignored));
}

bool startHas(const std::string& file, std::string_view signature) {
  std::string start(1024, '\0');
  std::error_code ignored;
  if (fs::is_regular_file(file, ignored))
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start.find(signature) != std::string::npos;
}

// Even one that is damaged, or of a later format.
bool holdsRun(const std::string& folder) {
  return startHas(folder + kRunFile, "\"clverdict_version\"") || earlierRunIn(folder);
}

std::vector<std::string> statusFilesOf(const std::string& folder,
                                       const std::vector<std::string>& deviceFolders) {
  std::vector<std::string> files;
  for (const std::string& own : deviceFolders) {
    for (const char* name : {kAllStatusesFile, kFailuresFile})
      files.push_back((own == "." ? folder : (fs::path(folder) / own).string()) + name);
  }
  return files;
}

// Those that we wrote. A report says so itself, and a run vouches for the rest. run.json comes last, so that
// a removal that is cut short still leaves a run that can be told as ours.
std::vector<std::string> ownFilesIn(const std::string& folder) {
  std::vector<std::string> files;
  for (const auto& [name, signature] : {std::pair{"/index.html", "<title>clverdict report</title>"},
                                        {"/junit.xml", "<testsuites name=\"clverdict\""},
                                        {kMarkdownFile, "# clverdict report\n"}}) {
    if (startHas(folder + name, signature)) files.push_back(folder + name);
  }
  if (!holdsRun(folder)) return files;
  const std::optional<Run> run = earlierRunIn(folder);
  for (const std::string& file :
       statusFilesOf(folder, run ? deviceFoldersOf(*run) : std::vector<std::string>{"."}))
    files.push_back(file);
  std::for_each(kStreamFiles.rbegin(), kStreamFiles.rend(),
                [&](const auto& name) { files.push_back(folder + name); });
  for (const char* name : {kJournalFile, kRunFile}) files.push_back(folder + name);
  return files;
}

}  // namespace

Folder::Folder(std::string path, Markdown markdown) : path_(std::move(path)), markdown_(markdown) {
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
  std::vector<std::string> files = ownFilesIn(path_);
  std::erase_if(files, [](const std::string& file) { return !exists(file); });
  if (!files.empty())
    throw std::runtime_error(path_ + " holds " + text::join(files, ", ") +
                             "; add --overwrite to replace them, or choose another --out");
}

void Folder::requireRoomFor(const Run& run) const {
  const std::vector<std::string> own = ownFilesIn(path_);
  std::vector<std::string> files = statusFilesOf(path_, deviceFoldersOf(run));
  for (const char* name : kStreamFiles) files.push_back(path_ + name);
  for (const char* name : {kJournalFile, kRunFile, "/index.html", "/junit.xml"})
    files.push_back(path_ + name);
  if (getsMarkdown()) files.push_back(path_ + kMarkdownFile);
  std::vector<std::string> inputs = run.options.paths;
  // A new results.csv keeps the faults that the old one listed. A new failures.csv leaves them out.
  if (!run.options.baseline.ends_with("results.csv")) inputs.push_back(run.options.baseline);
  std::erase_if(files, [&](const std::string& file) {
    const bool isInput =
        std::ranges::any_of(inputs, [&](const std::string& input) { return isSameFolder(input, file); });
    return !exists(file) || (std::ranges::count(own, file) > 0 && !isInput);
  });
  if (files.empty()) return;
  throw std::runtime_error("these files of yours are in the way: " + text::join(files, ", ") +
                           "; move them, or choose another --out");
}

void Folder::removeResults() const {
  const std::optional<Run> run = earlierRunIn(path_);
  for (const std::string& file : ownFilesIn(path_)) {
    if (unlink(file.c_str()) != 0 && errno != ENOENT)
      throw std::system_error(errno, std::generic_category(), "cannot replace " + file);
    unlink((file + WholeFile::kDraftSuffix).c_str());
  }
  if (!run) return;
  for (const std::string& own : deviceFoldersOf(*run))
    rmdir((path_ + "/" + own).c_str());  // only if it is empty
}

std::vector<std::string> outputsIn(const std::string& folder) {
  if (!holdsRun(folder)) return {};
  std::vector<std::string> outputs = ownFilesIn(folder);
  if (const std::optional<Run> run = earlierRunIn(folder); run && run->options.others.contains("hunt"))
    outputs.insert(outputs.end(), {folder + "/faults", folder + "/causes.jsonl"});
  return outputs;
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
