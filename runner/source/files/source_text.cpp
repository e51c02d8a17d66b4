#include "runner/source/files/source_text.h"

#include "runner/base/digest.h"

#include "runner/source/input_problem.h"

namespace clv::source {

void setSource(Case& input, std::string path, std::string text) {
  if (text.find('\0') != std::string::npos) {
    settle(input, {InputProblem::kNotAProgram,
                   "binary data, or UTF-16 without a byte-order mark; not OpenCL C source"});
  } else if (text.size() > kSourceLimit) {
    settle(input, {InputProblem::kOverLimit, "the source is over the limit of " + mebibytes(kSourceLimit)});
  } else {
    input.program = std::make_shared<Program>(Program{.path = std::move(path), .source = std::move(text)});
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
