#include "reference/frontend/module_lowering.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

#include <llvm/IR/Metadata.h>
#include "reference/frontend/lowered_builtins.h"
#include "reference/frontend/prepare.h"
#include "reference/frontend/stages.h"
#include "reference/numeric/float_set.h"
#include "reference/program/pointer.h"

namespace clv::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

// The functions and variables that a set of roots refers to, directly or not.
class Reach {
 public:
  explicit Reach(const Attempt& attempt) : attempt_(attempt) {}

  void visit(llvm::Value& value) {
    if (!isa<llvm::Constant>(value) || isa<llvm::ConstantData>(value)) return;
    auto* function = dyn_cast<llvm::Function>(&value);
    if (function && active_.contains(function))
      problem_.give("the function " + value.getName().str() + " is recursive");
    if (!seen_.insert(&value).second) return;
    if (function) return visitFunction(*function);
    const auto* variable = dyn_cast<llvm::GlobalVariable>(&value);
    if (variable && variable->isDeclaration())
      problem_.give("the variable " + value.getName().str() + " has no definition", 0,
                    "a variable has no definition");
    for (llvm::Value* operand : llvm::cast<llvm::Constant>(value).operand_values()) visit(*operand);
  }

  const std::vector<llvm::Function*>& definitions() const { return definitions_; }
  const Reason& problem() const { return problem_; }

 private:
  void visitFunction(llvm::Function& function) {
    if (function.isDeclaration()) {
      const auto found = attempt_.prototypes.find(function.getName().str());
      if (found == attempt_.prototypes.end()) return;
      const Prototype& prototype = found->second;
      if (prototype.declaredBySource && !(prototype.overloadable && isBuiltinName(prototype.name)))
        problem_.give("the function " + prototype.name + " has no definition", 0,
                      "a function has no definition");
      return;
    }
    definitions_.push_back(&function);
    active_.insert(&function);
    for (llvm::BasicBlock& block : function) {
      for (llvm::Instruction& instruction : block) {
        for (llvm::Value* operand : instruction.operand_values()) visit(*operand);
      }
    }
    active_.erase(&function);
  }

  const Attempt& attempt_;
  llvm::SmallPtrSet<const llvm::Value*, 32> seen_, active_;
  std::vector<llvm::Function*> definitions_;
  Reason problem_;
};

void checkUnreachedCode(llvm::Module& module, Reach& reach, Attempt& attempt) {
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) reach.visit(function);
    if (function.hasAvailableExternallyLinkage())
      attempt.notPortable.give("the inline function " + function.getName().str() +
                               " has no external definition");
  }
  if (reach.problem()) attempt.notPortable.give(reach.problem().text());
}

ir::Space spaceOf(unsigned spirAddressSpace) {
  switch (spirAddressSpace) {
    case 0:
    case 1: return ir::Space::Global;
    case 2: return ir::Space::Constant;
    case 3: return ir::Space::Local;
    default: throw Inexpressible("a variable in address space " + std::to_string(spirAddressSpace));
  }
}

// A type's node has its name, and then the type and the offset of each member.
llvm::StringRef nameIn(const llvm::MDNode& type) {
  return llvm::cast<llvm::MDString>(type.getOperand(0))->getString();
}
const llvm::MDNode& typeAt(const llvm::MDNode& node, unsigned index) {
  return *llvm::cast<llvm::MDNode>(node.getOperand(index));
}
uint64_t offsetAt(const llvm::MDNode& node, unsigned index) {
  return llvm::mdconst::extract<llvm::ConstantInt>(node.getOperand(index))->getZExtValue();
}

std::string textOf(const llvm::Type& type) {
  std::string text;
  llvm::raw_string_ostream(text) << type;
  return text;
}

}  // namespace

ValueType ModuleLowering::typeOf(const llvm::Type* type) const {
  if (type->isVoidTy()) return kNoValue;
  if (type->isPointerTy() || type->isTargetExtTy()) return builder_.addressType();
  if (type->isHalfTy()) return {Scalar::F16};
  if (type->isFloatTy()) return {Scalar::F32};
  if (type->isDoubleTy()) return {Scalar::F64};
  for (unsigned bits : {1, 8, 16, 32, 64}) {
    if (type->isIntegerTy(bits)) return {unsignedOfBits(bits)};
  }
  const auto* vector = dyn_cast<llvm::FixedVectorType>(type);
  if (!vector || vector->getNumElements() > kMaxLanes)
    throw Inexpressible("a value of type " + textOf(*type));
  return {typeOf(vector->getElementType()).scalar, static_cast<uint8_t>(vector->getNumElements())};
}

ir::Operand ModuleLowering::constant(const llvm::Constant& value, LocationId where) {
  if (const auto known = constants_.find(&value); known != constants_.end()) return known->second;
  std::vector<Lane> lanes(typeOf(value.getType()).lanes);
  for (unsigned i = 0; i < lanes.size(); ++i) {
    const llvm::Constant* element = value.getType()->isVectorTy() ? value.getAggregateElement(i) : &value;
    if (!element) throw Inexpressible("a vector that is a constant expression");
    lanes[i] = laneOf(*element, where);
  }
  const ir::Operand operand = builder_.constant(lanes);
  if (llvm::none_of(lanes, std::mem_fn(&Lane::isVoid))) constants_[&value] = operand;
  return operand;
}

Lane ModuleLowering::laneOf(const llvm::Constant& scalar, LocationId where) {
  if (isa<llvm::UndefValue>(scalar)) return Lane::voided(Cause::UndefinedConstant, where);
  if (scalar.isNullValue()) return Lane::exact(0);
  if (const auto* integer = dyn_cast<llvm::ConstantInt>(&scalar)) return Lane::exact(integer->getZExtValue());
  if (const auto* real = dyn_cast<llvm::ConstantFP>(&scalar)) {
    // The bits of NAN, and of a folded 0.0f / 0.0f, are the driver's to choose.
    if (real->isNaN()) return clv::laneOf(formatOf(typeOf(scalar.getType()).scalar), FloatSet{.nan = true});
    return Lane::exact(real->getValueAPF().bitcastToAPInt().getZExtValue());
  }
  if (scalar.getType()->isPointerTy()) {
    llvm::APInt offset(layout_.getIndexTypeSizeInBits(scalar.getType()), 0);
    const llvm::Value* base =
        scalar.stripAndAccumulateConstantOffsets(layout_, offset, /*AllowNonInbounds=*/true);
    if (isa<llvm::ConstantPointerNull>(base)) return Lane::exact(offset.getZExtValue());
    if (const auto* global = dyn_cast<llvm::GlobalVariable>(base)) {
      const int32_t bytes =
          offset.isSignedIntN(32) ? static_cast<int32_t>(offset.getSExtValue()) : ir::Pointer::kWild;
      return ir::pointerLane(variable(*global), {.offset = bytes});
    }
    if (isa<llvm::Function>(base)) throw Inexpressible("a block, or the address of a function");
  }
  throw Inexpressible("a constant that is computed from an address");
}

uint32_t ModuleLowering::variable(const llvm::GlobalVariable& global) {
  std::vector<ir::Variable>& variables = builder_.program().variables;
  const ir::Space space = spaceOf(global.getAddressSpace());
  const auto [known, isNew] = variables_.try_emplace(&global, static_cast<uint32_t>(variables.size()));
  const uint32_t index = known->second;
  if (!isNew) return index;
  // Clang calls a kernel's own variable "kernel.name".
  const llvm::StringRef name =
      space == ir::Space::Local ? global.getName().split('.').second : global.getName();
  variables.push_back({.name = name.str(),
                       .space = space,
                       .size = layout_.getTypeAllocSize(global.getValueType()),
                       .alignment = global.getAlign().valueOrOne().value(),
                       .readOnly = global.isConstant() || space == ir::Space::Constant,
                       .constBytes = constBytesOf(global, attempt_)});
  if (space == ir::Space::Local) return index;
  std::vector<ir::InitialValue> initial;
  try {
    flatten(*global.getInitializer(), 0, initial);
  } catch (const Inexpressible&) {
    // So that every use fails, not only the first.
    variables_.erase(&global);
    throw;
  }
  variables[index].initial = std::move(initial);
  return index;
}

void ModuleLowering::flatten(const llvm::Constant& value, uint64_t offset,
                             std::vector<ir::InitialValue>& values) {
  llvm::Type* type = value.getType();
  if (value.isNullValue()) return;
  if (auto* record = dyn_cast<llvm::StructType>(type)) {
    for (unsigned i = 0; i < record->getNumElements(); ++i)
      flatten(*value.getAggregateElement(i), offset + layout_.getStructLayout(record)->getElementOffset(i),
              values);
  } else if (type->isArrayTy() || type->isVectorTy()) {
    if (isa<llvm::ConstantExpr>(value)) throw Inexpressible("an initialiser that reinterprets a vector");
    for (unsigned i = 0; const llvm::Constant* element = value.getAggregateElement(i); ++i)
      flatten(*element, offset + i * layout_.getTypeAllocSize(element->getType()), values);
  } else {
    const bool padding = isa<llvm::UndefValue>(value) && !isa<llvm::PoisonValue>(value);
    values.push_back(
        {offset, typeOf(type).scalar, padding ? Lane::voided(Cause::Padding) : laneOf(value, 0)});
  }
}

uint16_t ModuleLowering::aliasClassOf(const llvm::MDNode* tag) {
  if (tag == nullptr || nameIn(typeAt(*tag, 1)) == "omnipotent char") return 0;
  return aliasClassIn(typeAt(*tag, 0), offsetAt(*tag, 2), typeAt(*tag, 1));
}

uint16_t ModuleLowering::aliasClassIn(const llvm::MDNode& type, uint64_t offset, const llvm::MDNode& scalar) {
  if (&type == &scalar || type.getNumOperands() < 3) return builder_.aliasClass(nameIn(scalar));
  if (const auto known = memberClasses_.find({&type, offset}); known != memberClasses_.end())
    return known->second;
  unsigned member = 1;
  while (member + 2 < type.getNumOperands() && offsetAt(type, member + 3) <= offset) member += 2;
  const uint16_t inner = aliasClassIn(typeAt(type, member), offset - offsetAt(type, member + 1), scalar);
  const std::string record = nameIn(type).empty() ? "an unnamed struct" : "struct " + nameIn(type).str();
  return memberClasses_[{&type, offset}] = builder_.addAliasClass(
             {"the " + nameIn(scalar).str() + " at offset " + std::to_string(offset) + " of " + record,
              inner});
}

void ModuleLowering::addFunction(const llvm::Function& function) {
  functions_.emplace(&function, static_cast<uint32_t>(functions_.size()));
}

void lowerModule(llvm::Module& module, const Dialect& dialect, Attempt& attempt) {
  Reach reach(attempt);
  std::vector<const llvm::Function*> kernels;
  for (const std::string& name : attempt.kernelNames) {
    llvm::Function* kernel = module.getFunction(name);
    if (!kernel || !attempt.kernels.contains(name))
      return attempt.failure.give("the kernel " + name + " has no external definition");
    kernels.push_back(kernel);
    reach.visit(*kernel);
  }
  if (reach.problem()) return attempt.failure.give(reach.problem().text(), 0, reach.problem().heading());
  const std::vector<llvm::Function*> functions = reach.definitions();
  checkUnreachedCode(module, reach, attempt);

  ir::Program& program = attempt.program;
  program.addressBits = dialect.profile.addressBits;
  program.floats = floatMode(dialect.profile, dialect.options, dialect.version);
  ModuleLowering lowering(module.getDataLayout(), attempt);
  for (const llvm::Function* function : functions) lowering.addFunction(*function);
  for (llvm::Function* function : functions) program.functions.push_back(lowerFunction(*function, lowering));
  for (const llvm::Function* function : kernels) {
    ir::Kernel kernel = std::move(attempt.kernels[function->getName().str()]);
    kernel.function = lowering.indexOf(*function);
    if (!dialect.profile.has(kRequiredSubGroupSize)) kernel.requiredSubGroupSize = 0;
    kernel.uniformGroups =
        dialect.version < 200 || dialect.options.uniformGroups || !dialect.profile.nonUniformGroups;
    program.kernels.push_back(std::move(kernel));
  }
}

}  // namespace clv::frontend
