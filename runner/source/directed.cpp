#include "runner/source/directed.h"

#include <cctype>
#include <filesystem>
#include "runner/source/files/bytes.h"
#include "runner/source/files/source_text.h"
#include "runner/source/input_problem.h"
#include "runner/source/piglit/piglit.h"

namespace clv::source {
namespace {

Directives takeOwnDirectives(Program& program, const std::string& file) {
  if (!isPiglitFile(program.source, program.path))
    return parseDirectives(withLineFeeds(program.source), file);
  PiglitFile piglit = parsePiglit(program.source, program.path, program.includeRule);
  program.source = std::move(piglit.source);
  return std::move(piglit.directives);
}

bool hasConditionsOrIncludes(std::string_view source) {
  for (size_t at = source.find('#'); at != std::string_view::npos; at = source.find('#', at + 1)) {
    const std::string_view word =
        source.substr(std::min(source.find_first_not_of(" \t", at + 1), source.size()));
    if (word.starts_with("if") || word.starts_with("include")) return true;
  }
  return false;
}

// Those that the user names, and not a source.
void allowIncludeFolders(const std::vector<std::string>& options, IncludeRule& rule) {
  for (size_t i = 0; i < options.size(); ++i) {
    if (!options[i].starts_with("-I")) continue;
    rule.folders.push_back(options[i] == "-I" && i + 1 < options.size() ? options[++i]
                                                                        : options[i].substr(2));
  }
}

void startIncludeFoldersAt(const std::filesystem::path& folder, std::vector<std::string>& options) {
  for (size_t i = 0; i < options.size(); ++i) {
    if (!options[i].starts_with("-I")) continue;
    const bool isApart = options[i] == "-I" && i + 1 < options.size();
    std::string& word = options[isApart ? ++i : i];
    word = isApart ? (folder / word).string() : "-I" + (folder / word.substr(2)).string();
  }
}

}  // namespace

Variants::Variants(Case input, const Directives& outside, std::vector<std::string> options,
                   const std::string& ownFolder)
    : common_(std::move(input)), lastOptions_(std::move(options)) {
  if (!common_.program) return;
  Program& program = common_.editProgram();
  allowIncludeFolders(lastOptions_, program.includeRule);
  if (common_.settled || !common_.open) return;
  allowIncludeFolders(outside.options, program.includeRule);
  for (const Variant& variant : outside.variants) allowIncludeFolders(variant.options, program.includeRule);
  Directives directives;
  try {
    directives = program.recorded ? Directives{.options = program.options, .launches = common_.open->launches}
                                  : takeOwnDirectives(program, common_.file);
  } catch (const DirectiveError& error) {
    settle(common_, {InputProblem::kUnreadable, error.what()});
    common_.hidesCases = true;
    return;
  }
  startIncludeFoldersAt(ownFolder, directives.options);
  for (Variant& variant : directives.variants) startIncludeFoldersAt(ownFolder, variant.options);
  // Only a condition can keep a kernel from one device or variant.
  const bool hasConditions = hasConditionsOrIncludes(program.source);
  for (const auto& [kernel, specs] : directives.launches) {
    if (!kernel.empty() && !program.recorded && !(hasConditions && spells(program.source, kernel)))
      common_.open->unspeltKernels.insert(kernel);
  }
  directives.merge(outside);
  // With other options it is not the program that the application built.
  if (program.recorded && !(lastOptions_.empty() && outside.options.empty() && outside.variants.empty()))
    program.recorded->driverVersion.clear();
  program.options = std::move(directives.options);
  program.features = std::move(directives.features);
  common_.open->launches = std::move(directives.launches);
  variants_ = std::move(directives.variants);
}

Case Variants::operator[](size_t index) const {
  Case one = common_;
  if (!one.program || (variants_.empty() && lastOptions_.empty())) return one;
  std::vector<std::string>& options = one.editProgram().options;
  if (!variants_.empty()) {
    one.open->variant = variants_[index].name;
    options.insert(options.end(), variants_[index].options.begin(), variants_[index].options.end());
  }
  options.insert(options.end(), lastOptions_.begin(), lastOptions_.end());
  return one;
}

bool spells(const std::string& source, const std::string& name) {
  const auto isInWord = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; };
  for (size_t at = source.find(name); at != std::string::npos; at = source.find(name, at + 1)) {
    if ((at > 0 && isInWord(source[at - 1])) || isInWord(source[at + name.size()])) continue;
    const size_t start = source.rfind('\n', at) + 1;
    const std::string line = source.substr(start, at - start);
    const size_t next = source.find_first_not_of(" \t\r\n", at + name.size());
    const bool isDeclarator = (next != std::string::npos && source[next] == '(') || line.ends_with('(');
    if (isDeclarator && line.find("//") == std::string::npos && withoutDirectives(line) == line) return true;
  }
  return false;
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
