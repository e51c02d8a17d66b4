#include "reference/frontend/watched_files.h"

namespace clv::frontend {

template <class Result>
Result WatchedFiles::noted(const llvm::Twine& path, Result result) {
  lookups_.emplace(path.str(), static_cast<bool>(result));
  asked_ = true;
  return result;
}

bool WatchedFiles::forbids(const std::string& path) {
  if (path == request_.path) return false;
  const llvm::ErrorOr<llvm::vfs::Status> found = ProxyFileSystem::status(path);
  if (!found || found->isDirectory() || request_.includeRule.allows(path)) return false;
  if (forbiddenFile_.empty()) forbiddenFile_ = path;
  return true;
}

llvm::ErrorOr<llvm::vfs::Status> WatchedFiles::status(const llvm::Twine& path) {
  // Clang asks after the folders above the source. For a member of an archive, one of those is a file.
  const bool isAboveSource = request_.path.starts_with(path.str() + "/");
  if (!isAboveSource && forbids(path.str())) return std::make_error_code(std::errc::permission_denied);
  return noted(path, ProxyFileSystem::status(path));
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> WatchedFiles::openFileForRead(const llvm::Twine& path) {
  if (forbids(path.str())) return std::make_error_code(std::errc::permission_denied);
  return noted(path, ProxyFileSystem::openFileForRead(path));
}

}  // namespace clv::frontend
