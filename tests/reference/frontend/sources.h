// Compiling a source in one line of a test.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "reference/frontend/compile.h"

namespace clv::frontend {

inline Compilation compileSource(std::string source, std::vector<std::string> options = {},
                                 Profile profile = everyFeatureProfile(), MacroValues macros = {}) {
  return compile({"test.cl", std::move(source), std::move(options), std::move(profile), std::move(macros)});
}

// A kernel with this body, which starts on line 2.
inline std::string kernelWith(const std::string& body) {
  return "kernel void k(global int* i, global float* f) {\n" + body + "\n}\n";
}

}  // namespace clv::frontend
