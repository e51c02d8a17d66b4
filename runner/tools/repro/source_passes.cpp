#include <algorithm>
#include <utility>

#include "runner/device/definitions.h"
#include "runner/tools/repro/passes.h"

namespace clv::repro {
namespace {

using frontend::Cut;
using frontend::CutKind;
using Cuts = std::vector<Cut>;

bool attemptSource(Reducer& reducer, std::string source) {
  Case candidate = reducer.best().tested;
  candidate.editProgram().source = std::move(source);
  return reducer.attempt(std::move(candidate));
}

bool attemptCuts(Reducer& reducer, const Cuts& cuts) {
  return attemptSource(reducer, withCuts(reducer.best().source(), cuts));
}

Cuts cutsOf(Reducer& reducer, CutKind kind) {
  try {
    return reducer.tester().outline(reducer.best(), kind).cuts;
  } catch (const planner::Failure&) {
    return {};
  }
}

// Tries all of the cuts at once, then runs of half that length, and so on down to single ones.
template <class Find, class AfterGain>
bool cutInRuns(Reducer& reducer, size_t longestRun, Find find, AfterGain afterGain) {
  bool gained = false;
  Cuts cuts = find();
  for (size_t run = std::min(longestRun, cuts.size()); run > 0; run = run == 1 ? 0 : (run + 1) / 2) {
    for (size_t first = 0; first < cuts.size();) {
      const size_t end = std::min(first + run, cuts.size());
      if (attemptCuts(reducer, Cuts(cuts.begin() + first, cuts.begin() + end))) {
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

bool cutAll(Reducer& reducer, CutKind kind) {
  return cutInRuns(
      reducer, SIZE_MAX, [&] { return cutsOf(reducer, kind); }, [] {});
}

// One unused variable often hides the next.
void sweepUnused(Reducer& reducer) {
  for (Cuts cuts; !(cuts = cutsOf(reducer, CutKind::Unused)).empty() && attemptCuts(reducer, cuts);) {
  }
}

void cutSingly(Reducer& reducer, CutKind kind) {
  cutInRuns(
      reducer, 1, [&] { return cutsOf(reducer, kind); }, [&] { sweepUnused(reducer); });
}

void cutStatements(Reducer& reducer) {
  bool goesDeeper = true;
  for (uint32_t depth = 0; goesDeeper; ++depth) {
    const auto atDepth = [&] {
      Cuts cuts = cutsOf(reducer, CutKind::Statements);
      goesDeeper = std::any_of(cuts.begin(), cuts.end(), [&](const Cut& cut) { return cut.depth > depth; });
      std::erase_if(cuts, [&](const Cut& cut) { return cut.depth != depth; });
      return cuts;
    };
    if (cutInRuns(reducer, SIZE_MAX, atDepth, [] {})) sweepUnused(reducer);
  }
}

size_t wordsOfOption(const std::vector<std::string>& options, size_t at) {
  return (options[at] == "-D" || options[at] == "-I") && at + 1 < options.size() ? 2 : 1;
}

void dropOptions(Reducer& reducer) {
  for (size_t at = 0; at < reducer.best().tested.program->options.size();) {
    Case candidate = reducer.best().tested;
    std::vector<std::string>& options = candidate.editProgram().options;
    const size_t words = wordsOfOption(options, at);
    options.erase(options.begin() + at, options.begin() + at + words);
    if (!reducer.attempt(std::move(candidate))) at += words;
  }
}

bool attemptRewrite(Reducer& reducer, frontend::Rewrite rewrite) {
  Case candidate = withDefinitionsInSource(reducer.best().tested, nullptr);
  frontend::CompileRequest request = reducer.tester().session().requestFor(*candidate.program);
  request.deviceMacros = reducer.best().prepared.request.deviceMacros;
  request.options.push_back(reducer.best().prepared.reading.facts.driverOptions.back());  // -cl-std
  try {
    candidate.editProgram().source = reducer.tester().planner().rewrite({request, rewrite});
  } catch (const planner::Failure&) {
    return false;
  }
  return candidate.program->source == reducer.best().source() || reducer.attempt(std::move(candidate));
}

}  // namespace

Case withDefinitionsInSource(Case candidate, bool (*chosen)(const std::string& definition)) {
  Program& program = candidate.editProgram();
  const std::vector<std::string> options = std::exchange(program.options, {});
  std::string lines;
  for (size_t at = 0, words = 0; at < options.size(); at += words) {
    words = wordsOfOption(options, at);
    const bool defines = options[at].starts_with("-D");
    const std::string definition = !defines ? "" : words == 2 ? options[at + 1] : options[at].substr(2);
    if (defines && (chosen == nullptr || chosen(definition))) {
      lines += device::asDefineLine(definition);
    } else {
      program.options.insert(program.options.end(), options.begin() + at, options.begin() + at + words);
    }
  }
  program.source.insert(0, lines);
  return candidate;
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

void flattenSource(Reducer& reducer) {
  if (!attemptRewrite(reducer, frontend::Rewrite::Expand))
    attemptRewrite(reducer, frontend::Rewrite::Flatten);
  reducer.keepTidy();
  dropOptions(reducer);
}

void shrinkStructure(Reducer& reducer) {
  sweepUnused(reducer);
  cutAll(reducer, CutKind::Decorations);
  cutStatements(reducer);
  cutSingly(reducer, CutKind::Wrappers);
  cutAll(reducer, CutKind::Unused);
  cutAll(reducer, CutKind::Fields);
}

void shrinkExpressions(Reducer& reducer) {
  cutSingly(reducer, CutKind::Expressions);
  cutSingly(reducer, CutKind::Definitions);
}

void shrinkLines(Reducer& reducer) {
  const auto lines = [&] {
    const std::string& source = reducer.best().source();
    Cuts cuts;
    for (size_t begin = 0, end = 0; begin < source.size(); begin = end) {
      end = std::min(source.find('\n', begin), source.size() - 1) + 1;
      cuts.push_back({{{{static_cast<uint32_t>(begin), static_cast<uint32_t>(end)}, ""}}});
    }
    return cuts;
  };
  cutInRuns(reducer, SIZE_MAX, lines, [] {});
}

}  // namespace clv::repro
