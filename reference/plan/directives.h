// `// clverdict:` comment lines and side files: how a kernel's owner fixes its options and launches.
// docs/directives.md gives the syntax.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "reference/numeric/scalar.h"
#include "reference/plan/launch_spec.h"
#include "reference/program/profile.h"

namespace clv {

// The message starts with the file and the line.
class DirectiveError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

// One build of a file. Its name ends the ids of its cases.
struct Variant {
  std::string name;
  std::vector<std::string> options;  // after the file's own

  friend bool operator==(const Variant&, const Variant&) = default;
};

struct Directives {
  std::vector<std::string> options;   // as for clBuildProgram, a word each
  std::vector<Variant> variants;      // with none, the file is built once
  std::vector<std::string> features;  // macros that a device must have; without one, the case is skipped
  // By the name of a kernel or a sequence. The entry "" serves every kernel that has none of its own.
  std::map<std::string, std::vector<LaunchSpec>> launches;

  std::vector<LaunchSpec> specsFor(const std::string& kernel) const;
  // Adds the options, variants and features of `later`; its launches replace those of the same kernel.
  void merge(const Directives& later);

  friend bool operator==(const Directives&, const Directives&) = default;
};

// The directives among the comments of a source. `path` is for messages. Throws DirectiveError.
Directives parseDirectives(std::string_view source, std::string_view path);

// The same text, with each directive made a plain comment, but for those between its sources.
std::string withoutDirectives(std::string source);

// Directives for sources that are not to be edited, in sections that each start with `files GLOB...`.
class SideFile {
 public:
  SideFile() = default;
  SideFile(std::string_view text, std::string_view path);  // throws DirectiveError

  struct Section {
    std::vector<std::string> globs;
    Directives directives;
  };
  const std::vector<Section>& sections() const { return sections_; }

  // Those whose globs match the path below `root`, which is absolute. A `*` also matches `/`.
  std::vector<const Section*> sectionsFor(const std::string& relativePath, const std::string& root) const;
  // The same, merged in order.
  Directives directivesFor(const std::string& relativePath, const std::string& root = "") const;

 private:
  std::vector<Section> sections_;
};

// Comment lines, each with its newline, that parse to one launch or sequence with this very spec.
std::string formatSpec(const LaunchSpec& spec);

// Which of the features of a `requires` directive the device lacks, in words.
std::optional<std::string> firstMissingFeature(const std::vector<std::string>& features,
                                               const Profile& profile);

// Double quotes keep blanks within a word. Throws std::invalid_argument if one is not closed.
std::vector<std::string> splitWords(std::string_view line);
// As `format=` takes it: "rgba,unorm_int8".
std::string formatImageFormat(ImageFormat format);
std::optional<ValueType> valueTypeNamed(std::string_view name);

// The bits of one of Content::values. Throws std::invalid_argument if it is no value of `type`.
uint64_t parseLiteral(std::string_view text, Scalar type);
// Two hexadecimal digits each. Throws std::invalid_argument.
std::vector<uint8_t> parseBytes(std::string_view digits);

}  // namespace clv
