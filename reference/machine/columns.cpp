#include "reference/machine/columns.h"

#include <algorithm>

namespace clv::machine {
namespace {

using Form = Column::Form;

bool differInBitsAtMost(const Lane& a, const Lane& b) {
  return a.patterns().last == b.patterns().last && a.origin == b.origin && a.kind == b.kind &&
         a.flags == b.flags && a.cause == b.cause && a.members == b.members;
}

CLVERDICT_SIMD void fill(Members members, uint64_t* bits, uint64_t value) {
  const size_t first = members.front(), end = members.back() + 1;
  for (size_t member = first; member < end; ++member) bits[member] = value;
}

}  // namespace

Columns::Columns(const PreparedKernel& kernel) : registers_(kernel.registers) {
  constants_.reserve(kernel.program.constants.size());
  for (const Lane& constant : kernel.program.constants) constants_.push_back({Form::Uniform, constant});
}

void Columns::clear(size_t width) {
  width_ = width;
  newBits_.resize(width);
  newLanes_.resize(width);
  for (std::vector<Lane>& row : rows_) row.resize(width);
  for (std::vector<uint64_t>& row : bitRows_) row.resize(width);
  for (Column& column : registers_) column.form = Form::Unset;
}

void Columns::spreadToLanes(Column& column) const {
  if (column.form == Form::Lanes) return;
  column.lanes.resize(width_);
  for (unsigned member = 0; member < width_; ++member) column.copyTo(column.lanes[member], member);
  column.form = Form::Lanes;
}

void Columns::takeBits(Column& column, const Lane& common) {
  if (mayReplace(column)) {
    column.common = common;
    column.form = Form::Bits;
    column.bits.swap(newBits_);
    newBits_.resize(width_);
  } else if (column.hasCommon() && differInBitsAtMost(column.common, common)) {
    if (column.form == Form::Uniform) column.bits.assign(width_, column.common.bits);
    column.form = Form::Bits;
    for (const uint16_t member : members_) column.bits[member] = newBits_[member];
  } else {
    spreadToLanes(column);
    for (const uint16_t member : members_) {
      column.lanes[member] = common;
      column.lanes[member].bits = newBits_[member];
    }
  }
}

void Columns::takeLanes(Column& column) {
  const Lane& first = newLanes_[members_.front()];
  if (std::ranges::all_of(members_,
                          [&](uint16_t member) { return differInBitsAtMost(newLanes_[member], first); })) {
    uint64_t differences = 0;
    forEach(
        [&](unsigned member) { differences |= (newBits_[member] = newLanes_[member].bits) ^ first.bits; });
    if (differences != 0 || !mayReplace(column)) return takeBits(column, first);
    column.common = first;
    column.form = Form::Uniform;
  } else if (mayReplace(column)) {
    column.form = Form::Lanes;
    column.lanes.swap(newLanes_);
    newLanes_.resize(width_);
  } else {
    spreadToLanes(column);
    for (const uint16_t member : members_) column.lanes[member] = newLanes_[member];
  }
}

void Columns::setUniform(ir::Operand operand, const Lane& lane) {
  Column& column = own_[operand];
  if (mayReplace(column)) {
    column.common = lane;
    column.form = Form::Uniform;
  } else if (column.form != Form::Uniform || column.common != lane) {
    setBits(operand, lane, [&](uint64_t* bits) { fill(members_, bits, lane.bits); });
  }
}

LaneRow Columns::rowOf(const Column& column, unsigned side) {
  if (column.isUniform()) return {&column.common, 0};
  if (!column.hasCommon()) return {column.lanes.data(), ~0U};
  forEach([common = column.common, bits = column.bits.data(), row = rows_[side].data()](unsigned member) {
    row[member] = common;
    row[member].bits = bits[member];
  });
  return {rows_[side].data(), ~0U};
}

const uint64_t* Columns::bitsOf(const Column& column, unsigned side) {
  if (!column.isUniform()) return column.bits.data();
  fill(members_, bitRows_[side].data(), column.common.bits);
  return bitRows_[side].data();
}

void Columns::copy(ir::Operand operand, const Column& from) {
  if (from.isUniform()) return setUniform(operand, Lane(from.common));
  const size_t first = members_.front(), count = members_.back() + 1 - first;
  if (from.hasCommon())
    return setBits(operand, Lane(from.common),
                   [&](uint64_t* bits) { std::copy_n(&from.bits[first], count, bits + first); });
  setRow(operand, [&](Lane* lanes) { std::copy_n(&from.lanes[first], count, lanes + first); });
}

}  // namespace clv::machine
