// Test inputs for builtins and operators: special values crossed, hard regions, every binade, and samples.
#pragma once

#include <cstdint>
#include <vector>

#include "reference/numeric/scalar.h"
#include "reference/plan/launch_spec.h"

namespace clv::search {

// The scalars that fill a buffer with Content::Mode::Builtin, in field order and repeated as needed.
// Under one `seed`, the same index across a builtin's parameters is one test row, so the seed must not
// depend on the argument. Throws std::invalid_argument for an unknown builtin or parameter.
std::vector<uint64_t> builtinInputs(const Content& content, Scalar type, uint64_t seed);

// How many those are, whatever the seed: a multiple of 192. Any first part of them is a fair sample.
size_t builtinInputCount(const Content& content, Scalar type);

}  // namespace clv::search
