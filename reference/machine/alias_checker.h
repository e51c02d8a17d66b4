// Finds a value that is stored as one type and loaded as another, which a compiler may reorder.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "reference/machine/observer.h"

namespace clv::machine {

class AliasChecker : public Observer {
 public:
  explicit AliasChecker(std::span<const std::string> classNames) : classNames_(classNames) {}
  void onAccess(const Access& access) override;
  void onReset(ir::ObjectId id) override;

 private:
  using Page = std::array<uint8_t, kPageBytes>;  // the alias class of each byte's last store

  std::span<const std::string> classNames_;
  std::vector<PageTable<Page>> shadows_;  // by object
};

}  // namespace clv::machine
