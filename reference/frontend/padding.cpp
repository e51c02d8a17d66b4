#include "reference/frontend/padding.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include <algorithm>

namespace clv::frontend {
namespace {

using llvm::dyn_cast;

constexpr uint64_t kMaxBytes = 1 << 20;

llvm::Type* pointeeOf(const llvm::Value* pointer) {
  while (const auto* conversion = dyn_cast<llvm::AddrSpaceCastOperator>(pointer))
    pointer = conversion->getPointerOperand();
  if (const auto* variable = dyn_cast<llvm::AllocaInst>(pointer)) return variable->getAllocatedType();
  if (const auto* variable = dyn_cast<llvm::GlobalVariable>(pointer)) return variable->getValueType();
  if (const auto* element = dyn_cast<llvm::GEPOperator>(pointer)) return element->getResultElementType();
  const auto* argument = dyn_cast<llvm::Argument>(pointer);
  return argument != nullptr ? argument->getPointeeInMemoryValueType() : nullptr;
}

void markData(llvm::Type* type, uint64_t offset, const llvm::DataLayout& layout, std::vector<bool>& isData) {
  auto* record = dyn_cast<llvm::StructType>(type);
  const auto* array = dyn_cast<llvm::ArrayType>(type);
  // LLVM's type for a union is just one of its members.
  if (record != nullptr && !(record->hasName() && record->getName().find("union.") == 0)) {
    const llvm::StructLayout* members = layout.getStructLayout(record);
    for (unsigned i = 0; i < record->getNumElements(); ++i)
      markData(record->getElementType(i), offset + members->getElementOffset(i), layout, isData);
  } else if (array != nullptr) {
    const uint64_t stride = layout.getTypeAllocSize(array->getElementType());
    for (uint64_t i = 0; stride > 0 && i < array->getNumElements(); ++i)
      markData(array->getElementType(), offset + i * stride, layout, isData);
  } else {
    std::fill_n(isData.begin() + static_cast<ptrdiff_t>(offset), uint64_t{layout.getTypeStoreSize(type)},
                true);
  }
}

// The metadata is a list of offset, size and alias tag. It takes an array or a 3-vector as one whole field.
void markFields(const llvm::MDNode& fields, std::vector<bool>& isData) {
  const auto number = [&](unsigned i) {
    return llvm::mdconst::extract<llvm::ConstantInt>(fields.getOperand(i))->getZExtValue();
  };
  for (unsigned i = 0; i + 2 < fields.getNumOperands(); i += 3) {
    for (uint64_t at = number(i); at < std::min<uint64_t>(number(i) + number(i + 1), isData.size()); ++at)
      isData[at] = true;
  }
}

}  // namespace

std::vector<Gap> paddingOf(const llvm::MemIntrinsic& block, const llvm::DataLayout& layout) {
  const auto* length = dyn_cast<llvm::ConstantInt>(block.getLength());
  if (length == nullptr || length->getZExtValue() > kMaxBytes) return {};
  const uint64_t bytes = length->getZExtValue();

  std::vector<std::vector<bool>> views;
  if (const llvm::MDNode* fields = block.getMetadata(llvm::LLVMContext::MD_tbaa_struct))
    markFields(*fields, views.emplace_back(bytes));
  const auto* copy = dyn_cast<llvm::MemTransferInst>(&block);
  for (llvm::Type* type :
       {pointeeOf(block.getRawDest()), copy != nullptr ? pointeeOf(copy->getRawSource()) : nullptr}) {
    if (type != nullptr && type->isSized() && layout.getTypeAllocSize(type) == bytes)
      markData(type, 0, layout, views.emplace_back(bytes));
  }

  std::vector<Gap> gaps;
  for (uint64_t at = 0; at < bytes; ++at) {
    if (std::all_of(views.begin(), views.end(), [&](const std::vector<bool>& isData) { return isData[at]; }))
      continue;
    if (gaps.empty() || gaps.back().offset + gaps.back().bytes != at) gaps.push_back({at, 0});
    ++gaps.back().bytes;
  }
  return gaps;
}

}  // namespace clv::frontend
