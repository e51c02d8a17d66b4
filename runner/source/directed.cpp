#include "runner/source/directed.h"

#include "runner/source/files/bytes.h"
#include "runner/source/files/source_text.h"
#include "runner/source/input_problem.h"
#include "runner/source/piglit/piglit.h"

namespace clv::source {
namespace {

Directives takeOwnDirectives(Program& program, const std::string& file) {
  if (!isPiglitFile(program.source, program.path))
    return parseDirectives(withLineFeeds(program.source), file);
  PiglitFile piglit = parsePiglit(program.source, program.path);
  program.source = std::move(piglit.source);
  return std::move(piglit.directives);
}

void addOptions(Case& input, const std::vector<std::string>& more) {
  if (!input.program || more.empty()) return;
  std::vector<std::string>& options = input.editProgram().options;
  options.insert(options.end(), more.begin(), more.end());
}

std::vector<Case> variantsOf(Case input, const Directives& outside) {
  if (input.settled || !input.open) return {std::move(input)};
  Program& program = input.editProgram();
  Directives directives;
  try {
    directives = takeOwnDirectives(program, input.file);
  } catch (const DirectiveError& error) {
    settle(input, {InputProblem::kUnreadable, error.what()});
    return {std::move(input)};
  }
  directives.merge(outside);
  program.options = std::move(directives.options);
  program.features = std::move(directives.features);
  input.open->launches = std::move(directives.launches);
  if (directives.variants.empty()) return {std::move(input)};

  std::vector<Case> variants;
  for (const Variant& variant : directives.variants) {
    Case& one = variants.emplace_back(input);
    one.open->variant = variant.name;
    addOptions(one, variant.options);
  }
  return variants;
}

}  // namespace

std::vector<Case> applyDirectives(Case input, const Directives& outside,
                                  const std::vector<std::string>& options) {
  std::vector<Case> variants = variantsOf(std::move(input), outside);
  for (Case& variant : variants) addOptions(variant, options);
  return variants;
}

SideFile readSideFile(const std::string& path) {
  std::string text;
  try {
    text = readUpTo(*decodeText(std::make_unique<Reader>(std::make_unique<FileSource>(path))), kSourceLimit);
  } catch (const ReadError& error) {
    throw std::invalid_argument(path + ": " + error.what());
  }
  if (text.empty() || text.size() > kSourceLimit || text.find('\0') != std::string::npos)
    throw std::invalid_argument(path + " is empty, binary or over " + mebibytes(kSourceLimit));
  return {withLineFeeds(text), path};
}

}  // namespace clv::source
