#include "runner/dataset/source_text.h"

#include <sha2.h>

#include <array>

namespace clv::dataset {

void setSource(WorkUnit& unit, std::string bytes) {
  using enum InputProblem::Kind;
  if (isUtf16(bytes)) {
    unit.problem = {NotAProgram, "the text is in UTF-16; save it as UTF-8"};
  } else if (bytes.find('\0') != std::string::npos) {
    unit.problem = {NotAProgram, "binary data, not OpenCL C source"};
  } else if (bytes.size() > kSourceLimit) {
    unit.problem = {OverLimit,
                    "the source is over the limit of " + std::to_string(kSourceLimit >> 20) + " MiB"};
  } else {
    if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
    unit.source = std::move(bytes);
  }
}

bool isUtf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

std::string contentHash(std::string_view bytes) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digits{};
  SHA256Data(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), digits.data());
  return {digits.data(), 16};
}

}  // namespace clv::dataset
