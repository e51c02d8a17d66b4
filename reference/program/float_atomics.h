// The features of cl_ext_float_atomics.
#pragma once

#include <cstdint>
#include <set>
#include <string>

namespace clv {

// The macros for floats of this width, by the bits of a cl_device_fp_atomic_capabilities_ext. Loads and
// stores of the wider two are core, and have none.
inline std::set<std::string> floatAtomicFeatures(unsigned bits, uint64_t capabilities = ~uint64_t{0}) {
  constexpr unsigned kLocalShift = 16;
  std::set<std::string> features;
  for (unsigned bit = 0; const char* operations : {"load_store", "add", "min_max"}) {
    const std::string stem = "__opencl_c_ext_fp" + std::to_string(bits);
    const uint64_t both = bit > 0 || bits == 16 ? capabilities >> bit : 0;
    if ((both & 1) != 0) features.insert(stem + "_global_atomic_" + operations);
    if ((both >> kLocalShift & 1) != 0) features.insert(stem + "_local_atomic_" + operations);
    ++bit;
  }
  return features;
}

}  // namespace clv
