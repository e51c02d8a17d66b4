#include "runner/store/recording/layout.h"

#include <algorithm>
#include <cstdio>
#include <memory>
#include <stdexcept>

#include "runner/base/text.h"

namespace clv::store::recording {

namespace fs = std::filesystem;

bool isHash(std::string_view name) {
  return name.size() == 16 && name.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool isKernelName(std::string_view name) {
  constexpr size_t kLongestFileName = 255;
  return !name.empty() && name.size() <= kLongestFileName && std::ranges::all_of(name, [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '$';
  });
}

void failAt(const fs::path& file, const std::string& cause) {
  throw std::runtime_error(text::printableLine(file.string() + ": " + text::abridged(cause, 300)));
}

uint64_t sizeOfPlainFile(const fs::path& file) {
  std::error_code error;
  const fs::file_status status = fs::symlink_status(file, error);
  if (error) failAt(file, error.message());
  if (!fs::is_regular_file(status)) failAt(file, "it is not a plain file");
  return fs::file_size(file);
}

std::string readPlainFile(const fs::path& file) {
  constexpr uint64_t kLargestText = uint64_t{256} << 20;
  const uint64_t size = sizeOfPlainFile(file);
  if (size > kLargestText) failAt(file, "it is too large");
  const auto close = [](FILE* stream) { std::fclose(stream); };
  const std::unique_ptr<FILE, decltype(close)> stream(std::fopen(file.c_str(), "rbe"));
  if (!stream) failAt(file, std::generic_category().message(errno));
  std::string bytes(size, '\0');
  if (std::fread(bytes.data(), 1, size, stream.get()) != size) failAt(file, "it cannot be read to its end");
  return bytes;
}

bool hasPlainFolder(const fs::path& folder) {
  std::error_code error;
  const fs::file_status status = fs::symlink_status(folder, error);
  if (status.type() == fs::file_type::not_found) return false;
  if (error) failAt(folder, error.message());
  if (!fs::is_directory(status)) failAt(folder, "it is not a plain folder");
  return true;
}

std::vector<std::string> namesIn(const fs::path& folder) {
  std::vector<std::string> names;
  if (!hasPlainFolder(folder)) return names;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error))
    if (std::string name = entry.path().filename(); !name.starts_with('.')) names.push_back(std::move(name));
  if (error) failAt(folder, error.message());
  std::ranges::sort(names);
  return names;
}

}  // namespace clv::store::recording
