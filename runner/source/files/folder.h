// Finds the kernels and the datasets in a folder, such as a Hugging Face download.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace clv::source {

// Told of what is left out although it might have held kernels: its relative path, and why.
using PassOver = std::function<void(const std::string& relative, const std::string& why)>;

// Relative paths, sorted. Throws std::runtime_error for a folder that cannot be listed.
std::vector<std::string> filesUnder(const std::string& folder, const PassOver& passOver);

// Whether it is named as one part of a dataset's split.
bool isShard(const std::string& file);

}  // namespace clv::source
