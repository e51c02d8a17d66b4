#include "runner/source/files/source_text.h"

#include "runner/base/digest.h"

namespace clv::source {

void setSource(WorkUnit& unit, std::string text) {
  using enum InputProblem::Kind;
  if (text.find('\0') != std::string::npos) {
    unit.problem = {NotAProgram, "binary data, or UTF-16 without a byte-order mark; not OpenCL C source"};
  } else if (text.size() > kSourceLimit) {
    unit.problem = {OverLimit, "the source is over the limit of " + mebibytes(kSourceLimit)};
  } else {
    unit.source = std::move(text);
  }
}

std::string withLineFeeds(std::string_view text) {
  std::string plain;
  for (size_t end = 0; (end = text.find('\r')) != std::string_view::npos;) {
    plain.append(text.substr(0, end)) += '\n';
    text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
  }
  plain += text;
  return plain;
}

std::string sourceHash(std::string_view source) {
  return source.find('\r') == std::string_view::npos ? hashOf(source) : hashOf(withLineFeeds(source));
}

}  // namespace clv::source
