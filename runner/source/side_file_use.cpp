#include "runner/source/side_file_use.h"

#include "runner/base/text.h"
#include "runner/source/directed.h"

namespace clv::source {

void SideFileUse::note(const SideFile::Section& section, const Source& source, bool maySpellAny) {
  std::set<std::string>& seen = kernelsSeen_[&section];
  for (const auto& [kernel, specs] : section.directives.launches) {
    const bool needsNoName = kernel.empty() || specs.front().isSequence();
    if (needsNoName || maySpellAny || (source.input.program && spells(source.input.program->source, kernel)))
      seen.insert(kernel);
  }
}

Directives SideFileUse::directivesFor(const Source& source) {
  Directives all;
  for (const SideFile::Section* section : sideFile_.sectionsFor(source.relative, source.root)) {
    all.merge(section->directives);
    note(*section, source, false);
  }
  return all;
}

void SideFileUse::noteLeftOut(const Source& source) {
  for (const SideFile::Section* section : sideFile_.sectionsFor(source.relative, source.root))
    note(*section, source, !source.input.program);
}

std::vector<std::string> SideFileUse::unusedParts() const {
  std::vector<std::string> lines;
  for (const SideFile::Section& section : sideFile_.sections()) {
    const std::string name = "--directives: the section `files " + text::join(section.globs, " ") + "`";
    const auto seen = kernelsSeen_.find(&section);
    if (seen == kernelsSeen_.end()) {
      lines.push_back(name + " matches no file");
      continue;
    }
    for (const auto& [kernel, specs] : section.directives.launches) {
      if (!seen->second.contains(kernel))
        lines.push_back(
            text::join({name, "names the kernel", kernel + ",", "which none of its files spells"}, " "));
    }
  }
  return lines;
}

}  // namespace clv::source
