// Small random kernels that are defined by construction. docs/hunt.md describes them.
#pragma once

#include <cstdint>
#include <string>

namespace clv::random {

// A file with one kernel `k`, under directives that fix its launches. It depends on nothing but the seed.
std::string writeKernel(uint64_t seed);

}  // namespace clv::random
