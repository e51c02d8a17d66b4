// A source file in our IR: functions in SSA form over registers, with no recursion.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reference/builtins/builtin.h"
#include "reference/builtins/collective.h"
#include "reference/numeric/format.h"
#include "reference/program/instruction.h"
#include "reference/program/signature.h"

namespace clv::ir {

struct Location {
  std::string file;
  uint32_t line = 0, column = 0;
  uint32_t expression = 0;  // in Program::expressions, if the order of its accesses may matter
};

// A node of a full expression that changes memory in one of its operands.
struct Expression {
  enum class Order : uint8_t {
    Sequenced,      // each operand is complete before the next
    Indeterminate,  // likewise, but in any order
    Unsequenced,
  };
  static constexpr uint16_t kAllLanes = 0xFFFF, kUnknownLanes = 0;

  uint32_t parent = 0;  // a lower index, or 0 for a root
  uint32_t root = 0;
  uint32_t chain = 0;  // the outermost `=` that stores its very value, as in `a = b = c`; or else itself
  Order operands = Order::Sequenced;
  bool endsInSequencePoint = false;
  bool modifies = false;       // it is an assignment, `++` or `--`, of no struct
  bool isStruct = false;       // Clang then makes the store of `chain` here
  uint16_t lanes = kAllLanes;  // those that it means, where Clang reaches them through the whole vector
};

// Which bytes of a variable are const. The pattern repeats, as in an array.
using ConstBytes = std::vector<bool>;

// A type under which memory is accessed: a scalar, or a member of a struct.
struct AliasClass {
  std::string name;
  uint16_t inner = 0;  // of a member: the same access, seen without the outermost struct
};

constexpr uint32_t kNoBlock = ~uint32_t{0};

struct Block {
  uint32_t start = 0;             // in Function::code; the block ends with a jump or a return
  uint32_t join = kNoBlock;       // the immediate post-dominator, disregarding paths that end in Unreachable
  bool countsForCoverage = true;  // not so for what Clang adds and no input can reach
};

struct LaneCopy {
  Operand to, from;
};

struct Edge {
  uint32_t block = 0;
  std::vector<LaneCopy> copies;  // the target's phis, all at once
};

struct SwitchTable {
  struct Case {
    uint64_t value;
    uint32_t edge;
  };
  std::vector<Case> cases;
  uint32_t defaultEdge = 0;
};

struct InitialValue {
  uint64_t offset = 0;
  Scalar type = Scalar::U8;
  Lane value;
};

struct Variable {
  std::string name;
  Space space = Space::Private;
  uint64_t size = 0;
  uint64_t alignment = 1;
  LocationId location = 0;
  bool readOnly = false;
  uint32_t constBytes = 0;  // in Program::constBytes; a private variable gets them from Op::Seal
  // Global and constant variables are zero apart from this; private and local ones have no value.
  std::vector<InitialValue> initial;
};

struct FunctionParameter {
  Operand first = 0;
  ValueType type;
  bool isRestrict = false;
};

// What the attributes `pure` and `const` promise about memory that outlives a call.
enum class Purity : uint8_t { None, ChangesNothing, UsesNothing };

struct Function {
  std::string name;
  Purity purity = Purity::None;
  // The callee copies a struct that it takes by value, so a call passes only registers.
  std::vector<FunctionParameter> parameters;
  std::vector<Scalar> registers;  // the type of each register lane
  std::vector<Instruction> code;
  std::vector<Block> blocks;  // the entry first
  std::vector<Edge> edges;
  std::vector<SwitchTable> switches;
  std::vector<std::vector<Operand>> lists;
  std::vector<Variable> variables;  // private ones that need an address
};

struct BuiltinCall {
  const builtins::Builtin* builtin = nullptr;
  builtins::Signature signature;
};

struct CollectiveCall {
  const builtins::Collective* collective = nullptr;
  builtins::Signature signature;
};

struct PrintfCall {
  std::vector<ValueType> types;  // of each operand in the list
};

struct Program {
  std::vector<Kernel> kernels;
  std::vector<Function> functions;
  std::vector<Variable> variables;  // global, constant and local ones
  std::vector<Lane> constants;
  std::vector<BuiltinCall> builtinCalls;
  std::vector<CollectiveCall> collectiveCalls;
  std::vector<PrintfCall> printfCalls;
  std::vector<std::string> messages;
  std::vector<AliasClass> aliasClasses{{"char"}};  // by the variant of Load and Store
  std::vector<ConstBytes> constBytes{ConstBytes{}};
  std::vector<Expression> expressions{Expression{}};
  std::vector<Location> locations{Location{}};
  FloatMode floats;  // the device's, with the build options applied
  unsigned addressBits = 64;
};

// The indices of `entry` and of every function that it can call, `entry` first.
std::vector<uint32_t> reachableFunctions(const Program& program, uint32_t entry);

}  // namespace clv::ir
