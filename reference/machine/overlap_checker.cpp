#include "reference/machine/overlap_checker.h"

namespace clv::machine {

void OverlapChecker::add(ir::ObjectId id, const Object& object) {
  Use& added = uses_[id] = {&object};
  for (auto& [otherId, other] : uses_) {
    if (otherId == id || !other.object->view->overlaps(*object.view)) continue;
    other.overlapping.push_back(&added);
    added.overlapping.push_back(&other);
    hasAny_ = true;
  }
}

void OverlapChecker::onAccess(const Access& access) {
  if (!access.object.view) return;
  Use& use = uses_.at(access.id);
  use.accessed = true;
  use.written |= access.writes();
  for (const Use* other : use.overlapping) {
    if (other->written || (other->accessed && access.writes())) {
      throw findingAt(access, Problem::Overlap,
                      ", which overlaps `" + std::string(other->object->name) + "`, which the launch " +
                          (other->written ? "writes" : "reads"));
    }
  }
}

}  // namespace clv::machine
