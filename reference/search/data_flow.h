// Which inputs each value of a kernel may come from. It only guides the search, so it may be rough.
#pragma once

#include <bitset>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "reference/machine/prepared_kernel.h"

namespace clv::search {

// One scalar of an argument or, with no scalar, all of a buffer, an image or a struct.
struct Input {
  uint32_t parameter = 0;
  std::optional<uint32_t> scalar;

  friend auto operator<=>(const Input&, const Input&) = default;
};

// What makes a value vary: bit d of each mask is dimension d.
struct Variation {
  uint8_t globalIds = 0, localIds = 0, groupIds = 0;
  bool loop = false;

  bool byWorkItem() const { return (globalIds | localIds | groupIds) != 0; }
  bool any() const { return byWorkItem() || loop; }
  void add(const Variation& other);
  friend bool operator==(const Variation&, const Variation&) = default;
};

constexpr size_t kMaxInputs = 128;

struct Flow {
  static constexpr int32_t kNoOffset = -1, kManyOffsets = -2;

  std::bitset<kMaxInputs> inputs;  // by DataFlow::inputs()
  Variation variation;
  uint64_t objects = 0;        // for a pointer: a bit for each parameter, and a few shared by all variables
  int32_t offset = kNoOffset;  // for a pointer

  void add(const Flow& other);
  friend bool operator==(const Flow&, const Flow&) = default;
};

class DataFlow {
 public:
  explicit DataFlow(const machine::PreparedKernel& kernel);

  const std::vector<Input>& inputs() const { return inputs_; }
  // Of `lanes` lanes from `operand` on, taken together.
  Flow of(uint32_t function, ir::Operand operand, unsigned lanes = 1) const;
  // Of every operand of an instruction.
  Flow into(uint32_t function, const ir::Instruction& instruction) const;
  // The parameters that `pointer` may point into.
  std::vector<uint32_t> parametersOf(const Flow& pointer) const;

 private:
  Flow flowFrom(const Input& input);
  void merge(Flow& into, const Flow& flow);
  void assign(uint32_t function, ir::Operand operand, const Flow& flow);
  Flow loadFrom(const Flow& pointer, uint64_t offset);
  void storeTo(const Flow& pointer, Flow value);
  void propagate(uint32_t function, const ir::Instruction& instruction);
  void propagateCall(uint32_t function, const ir::Instruction& instruction);

  const machine::PreparedKernel& kernel_;
  std::vector<Input> inputs_;
  std::vector<Flow> registers_;
  std::vector<Flow> returned_;     // by function
  std::array<Flow, 64> stored_{};  // by bit of Flow::objects
  bool changed_ = false;
};

// The dimensions that a work-item query may ask about, as a mask.
uint8_t dimensionsAsked(const ir::Program& program, const ir::Instruction& query);

}  // namespace clv::search
