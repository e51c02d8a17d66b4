// Appending to a Program and to one of its functions.
#pragma once

#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "reference/program/program.h"

namespace clv::frontend {

// Thrown while lowering one instruction, which then becomes an Op::Unsupported with this text.
class Inexpressible : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

constexpr ValueType kNoValue{Scalar::U32, 0};
constexpr ValueType kBool{Scalar::Bool, 1};
constexpr ValueType kUint{Scalar::U32, 1};

class ProgramBuilder {
 public:
  explicit ProgramBuilder(ir::Program& program) : program_(program) {}

  ir::Program& program() { return program_; }
  ValueType addressType() const { return {unsignedOfBits(program_.addressBits), 1}; }

  ir::Operand constant(std::span<const Lane> lanes);
  ir::Operand constant(const Lane& lane) { return constant({&lane, 1}); }
  ir::Operand integer(uint64_t value) { return constant(Lane::exact(value)); }
  std::optional<uint64_t> exactValue(ir::Operand operand) const;

  LocationId location(std::string_view file, uint32_t line, uint32_t column, uint32_t expression = 0);
  uint32_t message(const std::string& text);
  // Of a scalar.
  uint16_t aliasClass(std::string_view typeName);
  uint16_t addAliasClass(ir::AliasClass added);

 private:
  ir::Program& program_;
  std::map<uint64_t, ir::Operand> exactConstants_;
  std::map<std::tuple<uint32_t, uint32_t, uint32_t, std::string>, LocationId> locations_;
};

struct MemoryAccess {
  ValueType type;
  uint32_t alignment = 1;
  uint16_t aliasClass = 0;
  bool loadsBool = false;
};

class FunctionBuilder {
 public:
  FunctionBuilder(ProgramBuilder& shared, ir::Function& function) : shared_(shared), function_(function) {}

  ProgramBuilder& shared() { return shared_; }
  ir::Function& function() { return function_; }
  LocationId location() const { return location_; }
  void setLocation(LocationId location) { location_ = location; }

  ir::Operand registers(ValueType type);
  uint32_t list(std::vector<ir::Operand> operands);

  // Gives the instruction registers for its result, unless it has them or its type is void.
  ir::Operand value(ir::Instruction instruction);
  void effect(ir::Instruction instruction);
  void report(ir::Op op, const std::string& message);

  // Emits nothing for lanes that are already consecutive.
  ir::Operand gather(Scalar scalar, const std::vector<ir::Operand>& lanes);
  ir::Operand offset(ir::Operand base, ir::Operand index, ValueType indexType, uint64_t stride,
                     uint64_t reach = 0);
  ir::Operand equal(ValueType type, ir::Operand a, ir::Operand b);
  ir::Operand select(ValueType type, ir::Operand condition, ir::Operand ifTrue, ir::Operand ifFalse);
  ir::Operand swapBytes(ValueType type, ir::Operand integer);

  ir::Operand load(const MemoryAccess& access, ir::Operand address);
  void store(const MemoryAccess& access, ir::Operand address, ir::Operand stored);
  // As above, but a 3-vector occupies four lanes, and a store may leave anything in the fourth.
  ir::Operand loadPadded(MemoryAccess access, ir::Operand address);
  void storePadded(MemoryAccess access, ir::Operand address, ir::Operand stored);

 private:
  ProgramBuilder& shared_;
  ir::Function& function_;
  LocationId location_ = 0;
};

constexpr ValueType padded(ValueType type) { return type.lanes == 3 ? ValueType{type.scalar, 4} : type; }
constexpr uint32_t sizeOf(ValueType type) { return bytesOf(type.scalar) * padded(type).lanes; }

}  // namespace clv::frontend
