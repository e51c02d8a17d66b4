// Finds two accesses of one full expression to one place, of which one is a store, and whose order C leaves
// open: `a[i]++ + a[j]` where the indices meet, or `next(p) - next(q)` where the pointers do.
//
// The front end gives the locations in such an expression their nodes of its tree (ir::Expression). An access
// belongs to the node of each frame's present instruction, so what a function does counts for its call. The
// innermost node that holds both accesses says whether they are ordered.
#pragma once

#include <map>
#include <vector>

#include "reference/machine/observer.h"
#include "reference/machine/work_item.h"

namespace clv::machine {

class OrderChecker : public Observer {
 public:
  explicit OrderChecker(const ir::Program& program) : program_(program) {}

  void watch(const Workspace* workspace) {
    workspace_ = workspace;
    evaluations_.clear();
  }
  void onAccess(const Access& access) override;

 private:
  struct Use {
    uint32_t node = 0;
    bool writes = false, inCall = false;
    bool isExact = true;  // it means all of `bytes`
    uint8_t bytes = 0;    // of one word, a bit each

    friend bool operator==(const Use&, const Use&) = default;
  };
  // The full expression that one frame is in.
  struct Evaluation {
    uint32_t root = 0;
    uint64_t stretch = 0;
    std::map<std::pair<ir::ObjectId, int64_t>, std::vector<Use>> uses;  // by word
  };

  ir::Expression::Order orderOf(const Use& earlier, const Use& later) const;
  void add(std::vector<Use>& uses, const Use& use, const Access& access) const;
  void add(Evaluation& evaluation, uint32_t node, bool inCall, const Access& access) const;

  const ir::Program& program_;
  const Workspace* workspace_ = nullptr;
  std::vector<Evaluation> evaluations_;  // by frame
};

}  // namespace clv::machine
