// The ways in which a source could be made smaller. A cut need not keep its meaning, or even leave it valid:
// whoever makes one must check the result.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reference/frontend/compile.h"

namespace clv::frontend {

// Bytes of the main file.
struct Span {
  uint32_t begin = 0, end = 0;

  bool empty() const { return end <= begin; }
  bool holds(Span inner) const { return !inner.empty() && begin <= inner.begin && inner.end <= end; }
  friend bool operator==(const Span&, const Span&) = default;
};

struct Edit {
  Span span;
  std::string text;
};

struct Cut {
  std::vector<Edit> edits;  // disjoint
  uint32_t depth = 0;       // of a statement, within its function
};

enum class CutKind : uint8_t {
  None,
  Unused,       // other kernels, and functions, types, variables and parameters that nothing names
  Fields,       // of structs and unions, that nothing names
  Statements,   // one statement of a block
  Wrappers,     // an `if`, a loop, a label or a block gives way to what it holds
  Expressions,  // one gives way to a constant or an operand; the last and outermost come first
  Definitions,  // a function, a variable or a typedef moves to where it is used
  Decorations,  // directives, attributes and qualifiers
};

struct OutlineRequest {
  CompileRequest source;  // valid, and with its -cl-std among the options
  std::string kernel;     // the one to keep
  CutKind kind = CutKind::None;
};

struct Outline {
  std::vector<Cut> cuts;
  // Reads of variables that Clang finds uninitialised, and functions that may end without their value.
  uint32_t blemishes = 0;
  std::vector<Span> parameters;  // the kernel's; one that a macro spells in part is empty
  Span body;                     // the kernel's, with its braces
};

Outline outline(const OutlineRequest& request);

enum class Rewrite : uint8_t {
  Layout,   // a statement to a line
  Flatten,  // the same, with includes inlined, conditions resolved, and no comments
  Expand,   // the same, with the source's own macros expanded too; those of OpenCL C stay
};

struct RewriteRequest {
  CompileRequest source;
  Rewrite rewrite = Rewrite::Layout;
};

std::string rewrite(const RewriteRequest& request);

}  // namespace clv::frontend
