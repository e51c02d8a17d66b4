// What we know of the application's objects, by their handles.
#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>

#include "runner/tools/record/layer/dispatch.h"

namespace clv::record {

// An object lasts while the application holds it, or another of our objects does: an application can get a
// program back from its kernel, and a buffer from its sub-buffer.
template <class T>
class Registry {
 public:
  static void add(const void* handle, std::shared_ptr<T> object) {
    auto& self = lasting<Registry>();
    const std::lock_guard lock(self.mutex_);
    self.entries_[handle] = {1, object, std::move(object)};
  }

  static std::shared_ptr<T> find(const void* handle) {
    return with(handle, [](Entry& entry) { return entry.object.lock(); });
  }

  // Whether the application still holds it, so that its handle is safe to use.
  static bool isHeld(const void* handle, const T& object) {
    return with(handle, [&](Entry& entry) { return entry.held; }).get() == &object;
  }

  // The hooks for clRetain... and clRelease...
  template <auto function, class Handle>
  static cl_int retain(Handle handle) {
    with(handle, [](Entry& entry) {
      ++entry.references;
      return entry.held = entry.object.lock();
    });
    return (next(handle).*function)(handle);
  }

  template <auto function, class Handle>
  static cl_int release(Handle handle) {
    // First, since another thread may get the same handle as soon as the driver has freed it.
    with(handle, [](Entry& entry) {
      if (entry.references > 0 && --entry.references == 0) entry.held = nullptr;
      return nullptr;
    });
    return (next(handle).*function)(handle);
  }

 private:
  struct Entry {
    size_t references = 0;
    std::weak_ptr<T> object;
    std::shared_ptr<T> held;
  };

  template <class Use>
  static std::shared_ptr<T> with(const void* handle, const Use& use) {
    auto& self = lasting<Registry>();
    const std::lock_guard lock(self.mutex_);
    const auto found = self.entries_.find(handle);
    if (found == self.entries_.end()) return nullptr;
    std::shared_ptr<T> result = use(found->second);
    if (found->second.object.expired()) self.entries_.erase(found);
    return result;
  }

  std::mutex mutex_;
  std::unordered_map<const void*, Entry> entries_;
};

}  // namespace clv::record
