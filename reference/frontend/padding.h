// The padding of an aggregate that is copied or filled. C leaves it unspecified, and optimisers drop it.
#pragma once

#include <cstdint>
#include <vector>

namespace llvm {
class DataLayout;
class MemIntrinsic;
}  // namespace llvm

namespace clv::frontend {

struct Gap {
  uint64_t offset = 0, bytes = 0;
};

// As far as Clang's metadata and the types at either end show it.
std::vector<Gap> paddingOf(const llvm::MemIntrinsic& block, const llvm::DataLayout& layout);

}  // namespace clv::frontend
