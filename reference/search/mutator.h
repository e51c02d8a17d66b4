// Changes one thing about a launch, guided by what is wrong with it.
#pragma once

#include <optional>
#include <vector>

#include "reference/search/attempt.h"
#include "reference/search/random.h"

namespace clv::search {

class Mutator {
 public:
  Mutator(const SearchSpace& space, Random& random) : space_(space), random_(random) {}

  // For a launch that the machine or the device's limits refused, or that has two stores of one value.
  Guess repair(const Attempt& attempt);
  // For a defined launch that has few busy work-items.
  Guess widen(const Attempt& attempt);
  // For a defined launch whose results are not all pinned, or that has none.
  Guess sharpen(const Attempt& attempt);
  // So that a branch on `condition` may go another way.
  Guess steer(const Attempt& attempt, const Flow& condition);
  // So that the operands of a comparison may be equal.
  Guess tie(const Attempt& attempt, const Operation& comparison);
  // So that an operation may show what it has not yet: a tie or the other side, or operands other than 0.
  Guess provoke(const Attempt& attempt, const Operation& operation);

 private:
  enum class Direction : uint8_t { Any, Up, Down };

  void begin(const Attempt& attempt, const Flow& suspects);
  void adoptValues(const Attempt& attempt);
  void repairRace();
  void repairBounds(const machine::Finding& finding);

  // Each returns whether the kernel has such a thing to change.
  bool changeInput(Direction direction);
  bool changeAllKnobs(Direction direction);
  bool closeGap(const Attempt& attempt, const Operation& comparison, double further);
  bool raiseBy(double amount, const Flow& operand);
  bool gatherAtConstant(const ir::Instruction& comparison);
  bool alignKnobs();
  bool changeAllFloats();
  bool resizeImages(std::optional<uint32_t> only, Direction direction);
  void changeKnob(size_t knob, Direction direction);
  void changeContent(size_t parameter, Direction direction);
  void setContent(size_t parameter, const Content& content);
  void changeGroup(Direction direction);
  void changeGroupCount(Direction direction);
  void collapseRange();
  void shiftRange();
  void changeAnything();

  Number anySize(const Knob& knob);
  Content anyContent(size_t parameter, Direction direction);
  unsigned anyDimension();

  const SearchSpace& space_;
  Random& random_;
  Guess guess_;
  NDRange range_;
  std::vector<size_t> suspectKnobs_, suspectContents_;
};

}  // namespace clv::search
