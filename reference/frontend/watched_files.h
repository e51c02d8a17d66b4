// The real files as a source may see them, with a note of each path that Clang asks about.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include "reference/frontend/compile.h"

namespace clv::frontend {

class WatchedFiles : public llvm::vfs::ProxyFileSystem {
 public:
  // The request must outlive it.
  explicit WatchedFiles(const CompileRequest& request)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()), request_(request) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;

  // What Clang asked before this, about the source's own path and the folders to search, matters only if the
  // source goes on to look for a file. In a folder that is missing it does so without asking again.
  void beginSource(bool hasFoldersToSearch) { asked_ = hasFoldersToSearch; }
  Lookups lookups() const { return asked_ ? lookups_ : Lookups{}; }
  // The first that the request's rule kept from Clang.
  const std::string& forbiddenFile() const { return forbiddenFile_; }

 private:
  bool forbids(const std::string& path);
  template <class Result>
  Result noted(const llvm::Twine& path, Result result);

  const CompileRequest& request_;
  Lookups lookups_;
  bool asked_ = false;
  std::string forbiddenFile_;
};

}  // namespace clv::frontend
