// The reference's readings and plans, kept between runs. Nothing that a driver has answered is in here.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "runner/planner/cache_folder.h"
#include "runner/planner/protocol.h"

namespace clv::planner {

// For any number of threads.
class Cache {
 public:
  // What identifies a source, with its options, its macros, the profile and the reference's build.
  struct Key {
    std::string content;
    std::string place;  // its path, and what may be included from there
    bool readsOwnPath = false;
    // What it includes, once it has been read. Without this, none of its plans is found or kept.
    std::optional<FileStates> files;
  };

  // The user's own, or null if there is no place for one. Throws std::runtime_error for a bad size.
  static std::shared_ptr<Cache> open();
  Cache(std::string folder, uint64_t mostBytes);

  // The answer to a VersionRequest.
  const Reply& version() const { return version_; }

  Key keyOf(frontend::CompileRequest source) const;
  // Both complete the key.
  std::optional<Reading> findReading(Key& key) const;
  void keepReading(Key& key, const Reply& reply);

  // `request` is a PlanRequest, encoded.
  bool hasPlan(const Key& key, const std::string& request) const;
  std::optional<Plan> findPlan(const Key& key, const std::string& request) const;
  void keepPlan(const Key& key, const std::string& request, const Reply& reply, const std::string& encoded);

 private:
  std::optional<Reply> find(const std::string& name) const;

  CacheFolder folder_;
  Reply version_;
};

}  // namespace clv::planner
