#include "runner/tools/record/layer/program_id.h"

#include <algorithm>
#include <set>

#include "runner/base/digest.h"
#include "runner/base/text.h"
#include "runner/tools/record/layer/build_options.h"

namespace clv::record {
namespace {

// PyOpenCL ends a source with a random declaration, to defeat the driver's cache.
std::string_view withoutRandomEnd(std::string_view source) {
  const size_t start = source.rfind("\n\n__constant int pyopencl_defeat_cache_");
  return start != std::string_view::npos && source.find(';', start) == source.size() - 1
             ? source.substr(0, start)
             : source;
}

// An absolute path says where files happen to lie. What is in them is hashed instead.
std::string withoutAbsolutePaths(std::string_view source) {
  std::string rest;
  while (!source.empty()) {
    const std::string_view line = source.substr(0, std::min(source.find('\n'), source.size() - 1) + 1);
    source.remove_prefix(line.size());
    const size_t path = std::min(line.find("\"/"), line.find("</"));
    const bool namesPath = path != std::string_view::npos && text::trimmed(line).starts_with('#');
    rest += namesPath ? std::string(line.substr(0, path)).append(line.substr(line.rfind('/'))) : line;
  }
  return rest;
}

void addOptions(Digest& digest, const std::string& text) {
  const BuildOptions options = parseBuildOptions(text);
  digest.add(options.macros.size());
  for (const auto& [name, value] : options.macros) {
    digest.add(name);
    digest.add(value.size() > 1 && (value.starts_with('/') || value.starts_with("\\/")) ? "a path" : value);
  }
  digest.add(text::join(options.others, " "));
}

}  // namespace

std::string idOfProgram(const store::RecordedProgram& program) {
  Digest digest;
  digest.add(program.units.size());
  for (const store::RecordedUnit& unit : program.units) {
    digest.add(withoutAbsolutePaths(withoutRandomEnd(unit.source)));
    addOptions(digest, unit.options);
    std::set<std::string> files;
    for (const auto& [path, text] : unit.includes) files.insert(hashOf(withoutAbsolutePaths(text)));
    for (const auto& [name, text] : unit.headers) files.insert(hashOf(text) + name);
    digest.add(files.size());
    for (const std::string& file : files) digest.add(file);
  }
  addOptions(digest, program.linkOptions);
  return digest.take();
}

}  // namespace clv::record
