// Puts the machine's values of the CLK_ constants in place of the device's, at the builtins' calls.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "reference/frontend/device_constants.h"
#include "reference/frontend/stages.h"

namespace clv::frontend {
namespace {

// Clang calls this on each sampler that the source spells as a constant.
constexpr std::string_view kSamplerInitialiser = "__translate_sampler_initializer";
// The machine refuses it both as a sampler and as a barrier's flags.
constexpr uint32_t kMeaningless = ~uint32_t{0};

struct Crossing {
  Family family;
  bool isResult;  // or else the first argument
};

std::optional<Crossing> crossingOf(const std::string& symbol, const Attempt& attempt) {
  if (symbol == kSamplerInitialiser) return Crossing{Family::Sampler, false};
  const auto prototype = attempt.prototypes.find(symbol);
  if (prototype == attempt.prototypes.end()) return std::nullopt;
  const std::string& name = prototype->second.name;
  if (name == "barrier" || name == "work_group_barrier" || name == "sub_group_barrier")
    return Crossing{Family::Fence, false};
  if (name == "get_fence") return Crossing{Family::Fence, true};
  if (name == "get_image_channel_order") return Crossing{Family::ChannelOrder, true};
  if (name == "get_image_channel_data_type") return Crossing{Family::ChannelType, true};
  return std::nullopt;
}

// The builder folds this for a constant.
llvm::Value* lookUp(llvm::IRBuilder<>& builder, llvm::Value* key, const Translation& table,
                    uint32_t otherwise) {
  llvm::Value* result = builder.getInt32(otherwise);
  for (const auto& [from, to] : table) {
    llvm::Value* matches = builder.CreateICmpEQ(key, builder.getInt32(from));
    result = builder.CreateSelect(matches, builder.getInt32(to), result);
  }
  return result;
}

void translateArgument(llvm::CallInst& call, const Translation& translation) {
  if (call.arg_empty() || !call.getArgOperand(0)->getType()->isIntegerTy(32)) return;
  llvm::IRBuilder<> builder(&call);
  call.setArgOperand(0, lookUp(builder, call.getArgOperand(0), translation, kMeaningless));
}

void translateResult(llvm::CallInst& call, const Translation& translation) {
  if (!call.getType()->isIntegerTy(32)) return;
  Translation inverse;
  for (const auto& [theirs, ours] : translation) inverse.emplace(ours, theirs);
  std::vector<llvm::Use*> uses;
  for (llvm::Use& use : call.uses()) uses.push_back(&use);
  llvm::IRBuilder<> builder(call.getNextNode());
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  llvm::Value* translated = lookUp(builder, &call, inverse, inverse.begin()->second);
  for (llvm::Use* use : uses) use->set(translated);
}

}  // namespace

void translateDeviceConstants(llvm::Module& module, const Dialect& dialect, Attempt& attempt) {
  for (llvm::Function& function : module) {
    const std::optional<Crossing> crossing = crossingOf(function.getName().str(), attempt);
    if (!crossing) continue;
    askForValues(crossing->family, dialect, attempt);
    const Translation translation = translationOf(crossing->family, dialect);
    if (translation.empty()) continue;
    for (llvm::User* user : function.users()) {
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(user))
        (crossing->isResult ? translateResult : translateArgument)(*call, translation);
    }
  }
}

}  // namespace clv::frontend
