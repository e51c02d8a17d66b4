// Small changes to a kernel's text, each of which stands for one way in which a compiler may go wrong.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace clv::mutants {

struct Edit {
  size_t at = 0, length = 0;
  std::string text;
};

// By kind. Only functions that a kernel can reach are changed.
std::map<std::string, std::vector<Edit>> mutationsOf(const std::string& source);

// What must stand before a source with a mutation of this kind.
std::string preambleFor(const std::string& kind);

}  // namespace clv::mutants
