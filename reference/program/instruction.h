// The instructions of our IR.
#pragma once

#include <cstdint>

#include "reference/numeric/lane.h"
#include "reference/numeric/scalar.h"

namespace clv::ir {

// The first lane of a value: an index into the function's registers or, with kConstantBit, into
// Program::constants. A vector takes consecutive lanes, so `operand + i` is its lane i.
using Operand = uint32_t;
constexpr Operand kConstantBit = 1U << 31;
constexpr Operand kNoOperand = ~Operand{0};

// Each comment gives the fields that the operation reads. `type` is that of the result unless stated.
// Integer types carry no sign except in Convert, Atomic and the image operations; pointers, images,
// samplers and events have the unsigned type of an address. "The list" is Function::lists[detail].
enum class Op : uint8_t {
  Move,          // a. Also every cast that keeps each lane's bits
  Gather,        // the list has one operand for each lane of the result
  ExtractLane,   // lane b of a; `from` is a's type; c is the Scalar of b
  InsertLane,    // a, with b in lane c; `from` is c's type
  Repack,        // a, of type `from`, reinterpreted with another lane count
  Select,        // a ? b : c; `from` is a's type: one Bool, or one for each lane
  IntBinary,     // variant: IntOp; a, b; kNoSignedWrap, kExact
  IntCompare,    // variant: IntPredicate; a, b of type `from`
  Truncate,      // a of type `from`
  ZeroExtend,    // likewise
  SignExtend,    // likewise
  FloatBinary,   // variant: FloatOp; a, b; kNoContraction
  FloatNegate,   // a
  FloatCompare,  // variant: FloatPredicate; a, b of type `from`
  Convert,       // a of type `from`; variant: 0, or 1 + Rounding; kKeepsSubnormals, kOfProduct
  Builtin,       // detail: Program::builtinCalls; a: the index of the argument list; b: second result

  // a + b * detail bytes, b being signed and of type `from`. If c is not 0, the result may reach only
  // the c bytes that start there: an array, or a member other than the first.
  Offset,
  Load,           // from a; detail: alignment; variant: alias class, 0 for one that may alias anything
  Store,          // b, of `type`, to a; detail and variant as for Load
  Copy,           // c bytes (of type `from`) from b to a; detail: alignment
  Fill,           // c bytes (of type `from`) at a with the byte b
  StartVariable,  // detail: Function::variables. It becomes live and uninitialised; result: its address
  EndVariable,    // detail: Function::variables. Return ends those that are still live
  Seal,           // detail: Program::constBytes, which the variable at a has from now on
  // The pointer a, as the value of a `restrict` variable. detail numbers those of the function.
  Restrict,
  EndRestrict,    // detail as for Restrict
  RequireObject,  // undefined unless a is not null, and has b bytes and the alignment `detail`
  RequireValue,   // undefined if a, of type `from`, is wholly uninitialised
  SpaceOf,        // the Space of the object that a points to, as a U32; Generic for null

  Jump,         // detail: Function::edges
  Branch,       // on the Bool a: edge detail if true, else edge detail + 1
  Switch,       // on a of type `from`; detail: Function::switches
  Call,         // detail: Program::functions; a: the index of the argument list; kResultUsed
  Return,       // a of `type`, which has no lanes for void
  Unreachable,  // undefined when reached
  Unsupported,  // detail: Program::messages

  Query,    // variant: Query; a: the dimension, a U32, where it takes one
  Barrier,  // variant: builtins::Scope; a: the fence flags
  // variant: AtomicOp; a: the address; b: the operand, or the value to store; c: the value to compare
  // with; detail: the operand that holds the memory_scope, or kNoOperand for the whole device.
  // The result is the old value. kResultUsed, kTellsSuccess, kWeak, kOrdersMemory.
  Atomic,
  // The list is destination, source, count, destination stride and source stride, the last three as
  // size_t and in elements, then the event. `from` is the element, with four lanes for a 3-vector.
  AsyncCopy,
  WaitEvents,  // a: the count, an I32; b: the address of the events; `from` is an event's type
  Collective,  // detail: Program::collectiveCalls; a: the index of the argument list
  ImageRead,   // image a at coordinates b of type `from`, through sampler c or kNoOperand; kRawBytes
  ImageWrite,  // c, of `type`, to image a at coordinates b of type `from`; kRawBytes
  ImageQuery,  // variant: builtins::ImageQuery; a
  Printf,      // detail: Program::printfCalls; a: the index of the argument list, the format first

  // Neither is a terminator. detail: Program::messages, which says what is wrong with reaching it.
  Undefined,
  Unspecified,  // drivers may differ in what it does
  Fence,        // a: the flags. It orders a work-item's own accesses to images
};

enum class Query : uint8_t {
  WorkDim,
  GlobalSize,
  GlobalId,
  LocalSize,
  EnqueuedLocalSize,
  LocalId,
  NumGroups,
  GroupId,
  GlobalOffset,
  GlobalLinearId,
  LocalLinearId,
  SubGroupSize,
  MaxSubGroupSize,
  NumSubGroups,
  EnqueuedNumSubGroups,
  SubGroupId,
  SubGroupLocalId,
};

// Min and Max follow the sign of `type`. From Add to Max, it may be a float.
enum class AtomicOp : uint8_t { Load, Store, Exchange, CompareExchange, Add, Sub, Min, Max, And, Or, Xor };

constexpr uint16_t kNoSignedWrap = 1;
constexpr uint16_t kNoContraction = 2;
constexpr uint16_t kResultUsed = 4;
constexpr uint16_t kKeepsSubnormals = 8;    // the half side of vload_half and vstore_half
constexpr uint16_t kWeak = 16;              // a CompareExchange that may fail spuriously
constexpr uint16_t kOrdersMemory = 32;      // a memory order other than relaxed
constexpr uint16_t kLoadsBool = 64;         // a Load that is undefined unless it gives 0 or 1
constexpr uint16_t kExact = 128;            // a division that is undefined if it leaves a remainder
constexpr uint16_t kOfProduct = 256;        // the operand comes straight from a multiplication
constexpr uint16_t kTellsSuccess = 512;     // the result has a second lane: a Bool, whether it stored
constexpr uint16_t kExchangesFloat = 1024;  // what an exchange stores comes from float arithmetic
constexpr uint16_t kRawBytes = 2048;        // an image access at a byte coordinate, without conversion

constexpr uint32_t kLocalFence = 1, kGlobalFence = 2, kImageFence = 4;

struct Instruction {
  Op op = Op::Unreachable;
  uint16_t variant = 0;
  uint16_t flags = 0;
  ValueType type;
  ValueType from;
  Operand result = kNoOperand;  // overlaps no operand
  Operand a = kNoOperand, b = kNoOperand, c = kNoOperand;
  uint32_t detail = 0;
  LocationId location = 0;
};

}  // namespace clv::ir
