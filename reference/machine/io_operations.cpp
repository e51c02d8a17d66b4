#include "reference/machine/io_operations.h"

#include "reference/builtins/image.h"
#include "reference/machine/pointers.h"
#include "reference/machine/practical_bounds.h"
#include "reference/numeric/int_ops.h"

namespace clv::machine {
namespace {

constexpr size_t kMaxPrintfCalls = 4096;

class MemoryTexels : public builtins::Texels {
 public:
  MemoryTexels(Memory& memory, const Lane& image, Scalar channel)
      : memory_(memory), image_(image), channel_(channel) {}

  void read(uint64_t byteOffset, std::span<Lane> channels) override {
    memory_.load(addressOf(byteOffset), {channel_, static_cast<uint8_t>(channels.size())}, {},
                 channels.data());
  }
  void write(uint64_t byteOffset, std::span<const Lane> channels) override {
    memory_.store(addressOf(byteOffset), {channel_, static_cast<uint8_t>(channels.size())}, {},
                  channels.data());
  }

 private:
  Lane addressOf(uint64_t byteOffset) const { return offsetPointer(image_, Lane::exact(byteOffset), 64, 1); }

  Memory& memory_;
  Lane image_;
  Scalar channel_;
};

Problem problemOf(builtins::ImageProblem::What what) {
  using What = builtins::ImageProblem::What;
  switch (what) {
    case What::OutOfRange: return Problem::OutOfBounds;
    case What::VoidCoordinate: return Problem::VoidValue;
    case What::UndecidedCoordinate: return Problem::Undecided;
    default: return Problem::ImageMisuse;
  }
}

}  // namespace

void accessImage(LaunchState& state, const ir::Instruction& instruction, const Registers& registers) {
  const Lane& handle = *registers.in(instruction.a);
  if (handle.kind != Kind::Pointer) stopAtInexact(handle, "the choice of an image");
  const Object& object = state.memory.object(ir::objectOf(handle));
  if (!object.image) stop(Problem::ImageMisuse, "`" + std::string(object.name) + "` is not an image");
  if (instruction.op == ir::Op::ImageQuery) {
    builtins::queryImage(static_cast<builtins::ImageQuery>(instruction.variant), *object.image,
                         {registers.out(instruction.result), instruction.type.lanes});
    return;
  }

  const auto accessUnder = [&](const FloatMode& mode) {
    return builtins::ImageAccess{*object.image,
                                 mode,
                                 instruction.from.scalar,
                                 {registers.in(instruction.b), instruction.from.lanes},
                                 instruction.type.scalar};
  };
  const bool isRaw = (instruction.flags & ir::kRawBytes) != 0;
  MemoryTexels texels(state.memory, handle, isRaw ? instruction.type.scalar : object.image->format.scalar());
  std::optional<builtins::ImageProblem> problem;
  if (isRaw && instruction.op == ir::Op::ImageWrite) {
    problem =
        builtins::writeImageBytes(accessUnder(state.program.floats), texels, *registers.in(instruction.c));
  } else if (isRaw) {
    problem = builtins::readImageBytes(accessUnder(state.program.floats), texels,
                                       *registers.out(instruction.result));
    stampOrigins(registers.out(instruction.result), 1, instruction.location);
  } else if (instruction.op == ir::Op::ImageWrite) {
    problem = builtins::writeImage(accessUnder(state.program.floats), texels,
                                   {registers.in(instruction.c), instruction.type.lanes});
  } else {
    std::optional<uint32_t> sampler;
    if (instruction.c != ir::kNoOperand) sampler = requireExact(*registers.in(instruction.c), "a sampler");
    const std::span<Lane> colour(registers.out(instruction.result), instruction.type.lanes);
    withPracticalBounds(state, colour, {}, [&](const FloatMode& mode) {
      problem = builtins::readImage(accessUnder(mode), sampler, texels, colour);
    });
    stampOrigins(colour.data(), instruction.type.lanes, instruction.location);
  }
  if (!problem) return;
  const Problem kind = problemOf(problem->what);
  throw Finding{.problem = kind == Problem::OutOfBounds && object.isCapped ? Problem::OutOfRoom : kind,
                .message = problem->message + " (`" + std::string(object.name) + "`)",
                .argument = object.argument};
}

void print(LaunchState& state, const WorkItem& item, const ir::Instruction& instruction,
           const Registers& registers) {
  if (state.memory.forkDepth() > 0)
    stop(Problem::Undecided, "whether printf is called may differ between drivers");
  if (state.result.printed.size() == kMaxPrintfCalls) stop(Problem::OutOfSteps, "printf is called too often");
  const std::vector<ir::Operand>& operands = item.frame().function->code->lists[instruction.a];
  const std::vector<ValueType>& types = state.program.printfCalls[instruction.detail].types;

  std::vector<builtins::PrintfArgument> arguments;
  for (size_t i = 1; i < operands.size(); ++i) {
    const Lane* lanes = registers.in(operands[i]);
    builtins::PrintfArgument argument{types[i], {lanes, lanes + types[i].lanes}};
    if (lanes->kind == Kind::Pointer) {
      const Object& object = state.memory.object(ir::objectOf(*lanes));
      if (object.space == ir::Space::Constant && !object.argument)
        argument.text = state.memory.loadString(*lanes);
      argument.lanes = {Lane::unknown(Cause::Address, instruction.location)};
    }
    arguments.push_back(std::move(argument));
  }
  auto outcome = builtins::formatPrintf(state.memory.loadString(*registers.in(operands[0])), arguments,
                                        state.program.floats, state.program.addressBits);
  if (const std::string* complaint = std::get_if<std::string>(&outcome))
    stop(Problem::UndefinedOperation, *complaint);
  state.result.printed.push_back(std::get<builtins::Printed>(std::move(outcome)));
  state.result.printed.back().workItem = item.number;
  if (instruction.result != ir::kNoOperand) *registers.out(instruction.result) = intRange(32, maskOf(32), 0);
}

}  // namespace clv::machine
