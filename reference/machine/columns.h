// The registers of a warp. Each is a column, with a lane for each work-item, in the most compact form that
// fits.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "reference/machine/prepared_kernel.h"
#include "reference/numeric/float_ops.h"

// For a function with loops over members: it is compiled once more, for processors that have wider vectors.
#ifdef __x86_64__
#define CLVERDICT_SIMD [[gnu::target_clones("avx2", "default")]]
#else
#define CLVERDICT_SIMD
#endif

namespace clv::machine {

using Members = std::span<const uint16_t>;  // rising places in the warp

struct Column {
  enum class Form : uint8_t {
    Unset,
    Uniform,  // each has `common`
    Bits,     // each has `common` but for its own bits, as exact numbers and pointers into one object do
    Lanes,
  };

  bool hasCommon() const { return form != Form::Lanes; }
  bool isUniform() const { return form <= Form::Uniform; }
  bool isPlain() const { return hasCommon() && common.isPlain(); }
  Lane at(unsigned member) const {
    Lane lane;
    copyTo(lane, member);
    return lane;
  }
  // In place: a copy of a lane that was just written stalls the processor.
  void copyTo(Lane& lane, unsigned member) const {
    lane = form == Form::Lanes ? lanes[member] : common;
    if (form == Form::Bits) lane.bits = bits[member];
  }

  Form form = Form::Unset;
  Lane common;
  std::vector<uint64_t> bits;
  std::vector<Lane> lanes;
};

// A write reaches the selected members. The others may be waiting to use what they have, and keep it.
class Columns {
 public:
  explicit Columns(const PreparedKernel& kernel);

  void clear(size_t width);
  void select(const PreparedFunction& function, Members members) {
    own_ = registers_.data() + function.firstRegister;
    members_ = members;
  }
  Members members() const { return members_; }
  bool isDense() const { return members_.back() - members_.front() + size_t{1} == members_.size(); }

  const Column& in(ir::Operand operand) const {
    return (operand & ir::kConstantBit) != 0 ? constants_[operand & ~ir::kConstantBit] : own_[operand];
  }
  const std::vector<Column>& all() const { return registers_; }

  // Calls visit(member) for each that is selected.
  template <typename Visit>
  void forEach(const Visit& visit) const {
    if (isDense()) {
      for (unsigned member = members_.front(), last = members_.back(); member <= last; ++member)
        visit(member);
    } else {
      for (const uint16_t member : members_) visit(member);
    }
  }

  void setUniform(ir::Operand operand, const Lane& lane);
  // `fill` takes the bits of all members, and sets those that are selected.
  template <typename Fill>
  void setBits(ir::Operand operand, const Lane& common, const Fill& fill) {
    fill(newBits_.data());
    takeBits(own_[operand], common);
  }
  // `fill` takes a member and its lane.
  template <typename Fill>
  void setLanes(ir::Operand operand, const Fill& fill) {
    setRow(operand, [&](Lane* lanes) { forEach([&](unsigned member) { fill(member, lanes[member]); }); });
  }
  // `fill` takes the lanes of all members, and sets those that are selected.
  template <typename Fill>
  void setRow(ir::Operand operand, const Fill& fill) {
    fill(newLanes_.data());
    takeLanes(own_[operand]);
  }
  void copy(ir::Operand operand, const Column& from);
  // Holds until the next call for this `side`, 0 or 1.
  LaneRow rowOf(const Column& column, unsigned side);
  // The same for one that has a common lane.
  const uint64_t* bitsOf(const Column& column, unsigned side);

 private:
  bool mayReplace(const Column& column) const {
    return members_.size() == width_ || column.form == Column::Form::Unset;
  }
  void takeBits(Column& column, const Lane& common);
  void takeLanes(Column& column);
  void spreadToLanes(Column& column) const;

  std::vector<Column> registers_, constants_;
  Column* own_ = nullptr;
  size_t width_ = 0;
  Members members_;
  std::vector<uint64_t> newBits_;
  std::vector<Lane> newLanes_;
  std::array<std::vector<Lane>, 2> rows_;
  std::array<std::vector<uint64_t>, 2> bitRows_;
};

}  // namespace clv::machine
