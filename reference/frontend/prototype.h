// The declaration of a function that has no body, with the signs that LLVM's types lack.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reference/numeric/scalar.h"
#include "reference/program/signature.h"

namespace clv::frontend {

struct DeclaredType {
  ValueType value;                   // for a pointer or a handle, the unsigned type of an address
  std::optional<ValueType> pointee;  // an atomic type counts as its value
  ir::Space space = ir::Space::Private;
  bool isSampler = false;
  bool isMultiSampleImage = false;
};

struct Prototype {
  std::string name;
  DeclaredType result;
  std::vector<DeclaredType> parameters;
  bool declaredBySource = false;
  bool overloadable = false;
};

}  // namespace clv::frontend
