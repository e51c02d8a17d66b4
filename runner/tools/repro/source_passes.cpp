#include <algorithm>

#include "runner/device/definitions.h"
#include "runner/tools/repro/passes.h"

namespace clv::repro {
namespace {

using frontend::Cut;
using frontend::CutKind;
using Cuts = std::vector<Cut>;

bool attemptSource(Descent& descent, std::string source) {
  const Specimen& best = descent.best().specimen;
  return descent.attempt({std::move(source), best.options, best.launch});
}

bool attemptCuts(Descent& descent, const Cuts& cuts) {
  return attemptSource(descent, withCuts(descent.best().specimen.source, cuts));
}

Cuts cutsOf(Descent& descent, CutKind kind) {
  try {
    return descent.examiner().outline(descent.best(), kind).cuts;
  } catch (const planner::Failure&) {
    return {};
  }
}

// Tries all of the cuts at once, then runs of half that length, and so on down to single ones.
template <class Find, class AfterGain>
bool cutInRuns(Descent& descent, size_t longestRun, Find find, AfterGain afterGain) {
  bool gained = false;
  Cuts cuts = find();
  for (size_t run = std::min(longestRun, cuts.size()); run > 0; run = run == 1 ? 0 : (run + 1) / 2) {
    for (size_t first = 0; first < cuts.size();) {
      const size_t end = std::min(first + run, cuts.size());
      if (attemptCuts(descent, Cuts(cuts.begin() + first, cuts.begin() + end))) {
        gained = true;
        afterGain();
        cuts = find();
      } else {
        first = end;
      }
    }
  }
  return gained;
}

bool cutAll(Descent& descent, CutKind kind) {
  return cutInRuns(
      descent, SIZE_MAX, [&] { return cutsOf(descent, kind); }, [] {});
}

// One unused variable often hides the next.
void sweepUnused(Descent& descent) {
  for (Cuts cuts; !(cuts = cutsOf(descent, CutKind::Unused)).empty() && attemptCuts(descent, cuts);) {
  }
}

void cutSingly(Descent& descent, CutKind kind) {
  cutInRuns(
      descent, 1, [&] { return cutsOf(descent, kind); }, [&] { sweepUnused(descent); });
}

void cutStatements(Descent& descent) {
  bool goesDeeper = true;
  for (uint32_t depth = 0; goesDeeper; ++depth) {
    const auto atDepth = [&] {
      Cuts cuts = cutsOf(descent, CutKind::Statements);
      goesDeeper = std::any_of(cuts.begin(), cuts.end(), [&](const Cut& cut) { return cut.depth > depth; });
      std::erase_if(cuts, [&](const Cut& cut) { return cut.depth != depth; });
      return cuts;
    };
    if (cutInRuns(descent, SIZE_MAX, atDepth, [] {})) sweepUnused(descent);
  }
}

size_t wordsOfOption(const std::vector<std::string>& options, size_t at) {
  return (options[at] == "-D" || options[at] == "-I") && at + 1 < options.size() ? 2 : 1;
}

void dropOptions(Descent& descent) {
  for (size_t at = 0; at < descent.best().specimen.options.size();) {
    Specimen candidate = descent.best().specimen;
    const size_t words = wordsOfOption(candidate.options, at);
    candidate.options.erase(candidate.options.begin() + at, candidate.options.begin() + at + words);
    if (!descent.attempt(std::move(candidate))) at += words;
  }
}

bool attemptRewrite(Descent& descent, frontend::Rewrite rewrite) {
  Specimen candidate = withDefinitionsInSource(descent.best().specimen, nullptr);
  frontend::CompileRequest request = descent.best().request;
  request.source = candidate.source;
  request.options = candidate.options;
  request.options.push_back(descent.best().reading.facts.driverOptions.back());  // -cl-std
  try {
    candidate.source = descent.examiner().planner().rewrite({request, rewrite});
  } catch (const planner::Failure&) {
    return false;
  }
  return candidate.source == descent.best().specimen.source || descent.attempt(std::move(candidate));
}

}  // namespace

Specimen withDefinitionsInSource(Specimen specimen, bool (*chosen)(const std::string& definition)) {
  const std::vector<std::string> options = std::move(specimen.options);
  specimen.options.clear();
  std::string lines;
  for (size_t at = 0, words = 0; at < options.size(); at += words) {
    words = wordsOfOption(options, at);
    const bool defines = options[at].starts_with("-D");
    const std::string definition = !defines ? "" : words == 2 ? options[at + 1] : options[at].substr(2);
    if (defines && (chosen == nullptr || chosen(definition))) {
      lines += device::asDefineLine(definition);
    } else {
      specimen.options.insert(specimen.options.end(), options.begin() + at, options.begin() + at + words);
    }
  }
  specimen.source.insert(0, lines);
  return specimen;
}

std::string withCuts(const std::string& text, const Cuts& cuts) {
  std::map<uint32_t, const frontend::Edit*> edits;  // by where they end
  const auto overlaps = [&](const frontend::Edit& edit) {
    const auto next = edits.upper_bound(edit.span.begin);
    return next != edits.end() && next->second->span.begin < edit.span.end;
  };
  std::vector<const frontend::Edit*> ordered;
  for (const Cut& cut : cuts) {
    if (std::any_of(cut.edits.begin(), cut.edits.end(), overlaps)) continue;
    for (const frontend::Edit& edit : cut.edits) {
      if (!edit.span.empty()) edits[edit.span.end] = &edit;
      ordered.push_back(&edit);
    }
  }
  std::stable_sort(ordered.begin(), ordered.end(), [](auto* a, auto* b) {
    return std::pair(a->span.begin, a->span.end) < std::pair(b->span.begin, b->span.end);
  });
  std::string result;
  size_t copied = 0;
  for (const frontend::Edit* edit : ordered) {
    if (edit->span.begin < copied || edit->span.end < edit->span.begin || edit->span.end > text.size())
      continue;
    result.append(text, copied, edit->span.begin - copied).append(edit->text);
    copied = edit->span.end;
  }
  return result.append(text, copied);
}

void flattenSource(Descent& descent) {
  if (!attemptRewrite(descent, frontend::Rewrite::Expand))
    attemptRewrite(descent, frontend::Rewrite::Flatten);
  descent.keepTidy();
  dropOptions(descent);
}

void shrinkStructure(Descent& descent) {
  sweepUnused(descent);
  cutAll(descent, CutKind::Decorations);
  cutStatements(descent);
  cutSingly(descent, CutKind::Wrappers);
  cutAll(descent, CutKind::Unused);
  cutAll(descent, CutKind::Fields);
}

void shrinkExpressions(Descent& descent) {
  cutSingly(descent, CutKind::Expressions);
  cutSingly(descent, CutKind::Definitions);
}

void shrinkLines(Descent& descent) {
  const auto lines = [&] {
    const std::string& source = descent.best().specimen.source;
    Cuts cuts;
    for (size_t begin = 0, end = 0; begin < source.size(); begin = end) {
      end = std::min(source.find('\n', begin), source.size() - 1) + 1;
      cuts.push_back({{{{static_cast<uint32_t>(begin), static_cast<uint32_t>(end)}, ""}}});
    }
    return cuts;
  };
  cutInRuns(descent, SIZE_MAX, lines, [] {});
}

}  // namespace clv::repro
