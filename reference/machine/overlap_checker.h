// Finds a launch that writes through one view of a memory object and uses another that overlaps it,
// whichever bytes each of them reaches. The API defines only reading from a buffer and its sub-buffer, or
// from overlapping sub-buffers (clCreateSubBuffer). Nor may a launch change what it also reads as constant
// memory or as a read-only image.
#pragma once

#include <map>
#include <vector>

#include "reference/machine/observer.h"

namespace clv::machine {

class OverlapChecker : public Observer {
 public:
  // `object` has a view, and outlives the checker's work.
  void add(ir::ObjectId id, const Object& object);
  bool hasAny() const { return hasAny_; }
  void onAccess(const Access& access) override;

 private:
  struct Use {
    const Object* object = nullptr;
    std::vector<const Use*> overlapping;
    bool accessed = false, written = false;
  };

  std::map<ir::ObjectId, Use> uses_;
  bool hasAny_ = false;
};

}  // namespace clv::machine
