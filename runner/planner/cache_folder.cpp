#include "runner/planner/cache_folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <mutex>
#include <tuple>
#include <vector>

#include "runner/planner/file_states.h"

namespace clv::planner {
namespace {

// Holds what the entries take, and is locked by whoever writes one. So a single draft serves all writers, and
// a killed one leaves nothing that the next does not replace.
constexpr const char* kLedgerFile = "/size";
constexpr const char* kDraftFile = "/draft";
constexpr uint64_t kBlockBytes = 4096, kLargestEntry = 256 << 20;
// The results and the drivers need the disk more than the cache does.
constexpr uint64_t kLeastFreeBytes = 256 << 20, kLeastFreeFiles = 4096;
constexpr int kLockAttempts = 2000, kMicrosecondsBetweenAttempts = 1000;

uint64_t onDisk(uint64_t bytes) { return (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes; }

bool isKey(std::string_view name) {
  return name.size() == 16 && name.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

class Ledger {
 public:
  // The holder of the lock may be suspended, so this gives up after a while.
  explicit Ledger(const std::string& path)
      : file_(open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600)) {
    for (int attempt = 0; attempt < kLockAttempts; ++attempt) {
      locked_ = flock(file_, LOCK_EX | LOCK_NB) == 0;
      if (locked_ || errno != EWOULDBLOCK) return;
      usleep(kMicrosecondsBetweenAttempts);
    }
  }
  ~Ledger() {
    flock(file_, LOCK_UN);  // a worker that is being started shares the file for a moment
    close(file_);
  }
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;

  bool isLocked() const { return locked_; }

  std::optional<uint64_t> total() const {
    Words words{};
    if (pread(file_, &words, sizeof words, 0) != sizeof words || words[0] != ~words[1]) return std::nullopt;
    return words[0];
  }

  bool setTotal(uint64_t bytes) const {
    const Words words{bytes, ~bytes};
    return pwrite(file_, &words, sizeof words, 0) == sizeof words;
  }

 private:
  using Words = std::array<uint64_t, 2>;  // the number and its complement, so that damage shows

  int file_;
  bool locked_ = false;
};

// One Zstandard frame, whose checksum finds what a crash of the machine or a bad disk has done to it.
std::optional<std::string> pack(const std::string& bytes) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  &ZSTD_freeCCtx);
  if (!context) return std::nullopt;
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, -1);
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  const size_t size = ZSTD_compress2(context.get(), packed.data(), packed.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) return std::nullopt;
  packed.resize(size);
  return packed;
}

std::optional<std::string> unpack(const std::string& packed) {
  const uint64_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size > kLargestEntry) return std::nullopt;  // as are the codes for errors
  std::string bytes(size, '\0');
  if (ZSTD_decompress(bytes.data(), size, packed.data(), packed.size()) != size) return std::nullopt;
  return bytes;
}

bool hasRoomFor(uint64_t bytes, const std::string& folder) {
  rlimit fileSize{};
  struct statvfs room {};
  return getrlimit(RLIMIT_FSIZE, &fileSize) == 0 && bytes <= fileSize.rlim_cur &&
         statvfs(folder.c_str(), &room) == 0 &&
         (room.f_blocks == 0 || room.f_bavail * room.f_frsize >= kLeastFreeBytes + bytes) &&
         (room.f_files == 0 || room.f_favail >= kLeastFreeFiles);
}

bool writeNewFile(const std::string& path, const std::string& bytes) {
  unlink(path.c_str());
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file < 0) return false;
  const bool whole = write(file, bytes.data(), bytes.size()) == std::ssize(bytes);
  return close(file) == 0 && whole;
}

}  // namespace

CacheFolder::CacheFolder(std::string path, uint64_t mostBytes)
    : path_(std::move(path)), mostBytes_(mostBytes) {
  for (size_t end = 0; end != std::string::npos;) {
    end = path_.find('/', end + 1);
    mkdir(path_.substr(0, end).c_str(), 0700);
  }
}

std::optional<std::string> CacheFolder::find(const std::string& key) const {
  const std::string path = path_ + "/" + key;
  const std::optional<std::string> packed = readRegularFile(path, kLargestEntry);
  std::optional<std::string> bytes = packed ? unpack(*packed) : std::nullopt;
  if (!bytes || !bytes->ends_with(key)) return std::nullopt;
  bytes->resize(bytes->size() - key.size());
  utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  return bytes;
}

bool CacheFolder::contains(const std::string& key) const {
  return access((path_ + "/" + key).c_str(), R_OK) == 0;
}

void CacheFolder::keep(const std::string& key, const std::string& bytes) {
  if (!writable_ || bytes.size() + key.size() > kLargestEntry) return;
  const std::optional<std::string> packed = pack(bytes + key);
  const uint64_t size = packed ? onDisk(packed->size()) : 0;
  if (!packed || size > mostBytes_ / 4 || !hasRoomFor(size, path_)) return;
  // Only another run's hold on the ledger is a reason to give up.
  static std::mutex ownJobs;
  const std::lock_guard turn(ownJobs);
  const Ledger ledger(path_ + kLedgerFile);
  if (!ledger.isLocked()) {
    writable_ = false;
    return;
  }
  std::optional<uint64_t> total = ledger.total();
  // With room to spare, as listing the folder is slow.
  if (!total || *total > mostBytes_ - size) total = shrinkTo(mostBytes_ / 4 * 3);
  // The ledger goes first, so that it never says too little.
  if (!ledger.setTotal(*total + size)) return;
  const std::string draft = path_ + kDraftFile;
  if (!writeNewFile(draft, *packed) || std::rename(draft.c_str(), (path_ + "/" + key).c_str()) != 0)
    unlink(draft.c_str());
}

uint64_t CacheFolder::shrinkTo(uint64_t bytes) const {
  DIR* listing = opendir(path_.c_str());
  if (listing == nullptr) return 0;
  std::vector<std::tuple<int64_t, int64_t, std::string, uint64_t>> entries;  // by last use
  uint64_t total = 0;
  while (const dirent* entry = readdir(listing)) {
    struct stat status {};
    if (!isKey(entry->d_name) || fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
      continue;
    entries.emplace_back(status.st_mtim.tv_sec, status.st_mtim.tv_nsec, entry->d_name,
                         onDisk(status.st_size));
    total += onDisk(status.st_size);
  }
  std::sort(entries.begin(), entries.end());
  for (const auto& [seconds, nanoseconds, name, size] : entries) {
    if (total <= bytes) break;
    if (unlinkat(dirfd(listing), name.c_str(), 0) == 0) total -= size;
  }
  closedir(listing);
  return total;
}

}  // namespace clv::planner
