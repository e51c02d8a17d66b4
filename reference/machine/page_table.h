// Pages that exist only once they are touched, for memory and for the checkers' shadows of it.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace clv::machine {

constexpr unsigned kPageBytes = 256;

template <typename Page>
class PageTable {
 public:
  Page* find(uint64_t offset) const {
    const uint64_t index = offset / kPageBytes;
    return index < pages_.size() ? pages_[index].get() : nullptr;
  }
  Page& at(uint64_t offset) {
    Page* page = find(offset);
    return page != nullptr ? *page : create(offset / kPageBytes);
  }
  // Calls visit(offset, page) in order of offset.
  template <typename Visit>
  void forEach(const Visit& visit) const {
    for (uint64_t index = 0; index < pages_.size(); ++index) {
      if (pages_[index]) visit(index * kPageBytes, *pages_[index]);
    }
  }
  void clear() { pages_.clear(); }

 private:
  [[gnu::noinline]] Page& create(uint64_t index) {
    if (index >= pages_.size()) pages_.resize(index + 1);
    pages_[index] = std::make_unique<Page>();
    return *pages_[index];
  }

  std::vector<std::unique_ptr<Page>> pages_;
};

}  // namespace clv::machine
