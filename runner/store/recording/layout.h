// Where things lie in a recording, and how its files are read. docs/recordings.md describes the format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace clv::store::recording {

constexpr const char* kFormat = "clverdict-recording";
constexpr uint64_t kVersion = 1;

constexpr const char* kHeadFile = "recording.json";
constexpr const char* kDataFolder = "data";
constexpr const char* kBinariesFolder = "binaries";
constexpr const char* kProgramsFolder = "programs";
constexpr const char* kProgramFile = "program.json";
constexpr const char* kKernelFile = "kernel.json";
constexpr std::string_view kLaunchPrefix = "launch-";

bool isHash(std::string_view name);
// An identifier that can be a folder's name.
bool isKernelName(std::string_view name);

[[noreturn]] void failAt(const std::filesystem::path& file, const std::string& cause);

// A recording may come from anyone, so these refuse links, which could lead out of it, and pipes.
// They throw std::runtime_error.
uint64_t sizeOfPlainFile(const std::filesystem::path& file);
std::string readPlainFile(const std::filesystem::path& file);
// Whether there is such a folder.
bool hasPlainFolder(const std::filesystem::path& folder);
// Sorted, without hidden files. A missing folder is empty, as archives and Git drop empty ones.
std::vector<std::string> namesIn(const std::filesystem::path& folder);

}  // namespace clv::store::recording
