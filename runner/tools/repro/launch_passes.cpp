#include <algorithm>
#include <cmath>

#include "reference/plan/directives.h"
#include "reference/program/layouts.h"
#include "reference/search/attempt.h"
#include "reference/search/contents.h"
#include "reference/search/guess.h"
#include "runner/tools/repro/contents.h"
#include "runner/tools/repro/passes.h"

namespace clv::repro {
namespace {

using Values = std::vector<std::string>;

// Longer lists are simplified only in runs.
constexpr size_t kMostRuns = 16;

const LaunchSpec& launchOf(const Reducer& reducer) { return *reducer.best().launch(); }

template <class Change>
bool attemptChange(Reducer& reducer, Change change) {
  Case candidate = reducer.best().tested;
  change(candidate.launches.front());
  return reducer.attempt(std::move(candidate));
}

Values* valuesOf(ArgumentSpec& argument) {
  const bool listed = argument.content && argument.content->mode == Content::Mode::Values;
  return listed ? &argument.content->values : nullptr;
}

// How many values the kernel can reach in an argument of the best.
uint64_t scalarsIn(const Evidence& evidence, size_t parameter) {
  const PlannedTrial& planned = *evidence.planned();
  const Argument& argument = planned.trial.launches.front().arguments[parameter];
  if (argument.kind != Argument::Kind::Memory) return ir::scalarCount(evidence.parameters[parameter].layout);
  const MemoryObject& object = planned.trial.memory[argument.view.object];
  const ir::Layout& element = planned.allowed[argument.view.object].element;
  const uint64_t bytes = object.contents.size() - (object.image ? 0 : search::kGuardBytes);
  return (bytes + element.size - 1) / std::max<uint64_t>(element.size, 1) * ir::scalarCount(element);
}

// Moves to the front of each list the data that starts at the share `part` / `parts` of its buffer.
void skipData(LaunchSpec& spec, const Evidence& evidence, uint64_t part, uint64_t parts) {
  for (size_t i = 0; i < evidence.parameters.size(); ++i) {
    const auto argument = spec.arguments.find(evidence.parameters[i].name);
    if (argument == spec.arguments.end() || evidence.parameters[i].kind == ir::ParameterKind::Value) continue;
    Values* values = valuesOf(argument->second);
    std::optional<Content>& content = argument->second.content;
    const ir::Layout layout = search::layoutOf(evidence.parameters[i], argument->second);
    const uint64_t perElement = ir::scalarCount(layout);
    if (!content || perElement == 0) continue;
    const uint64_t skipped = scalarsIn(evidence, i) / perElement * part / parts;
    if (content->mode == Content::Mode::Data) content->lo += static_cast<double>(skipped * layout.size);
    if (values != nullptr)
      std::rotate(values->begin(), values->begin() + skipped * perElement % values->size(), values->end());
  }
}

void makeSingle(LaunchSpec& spec) {
  spec.global = spec.local = {1};
  spec.offset.clear();
}

// Most kernels give each work-item its own stretch of every buffer, so the wrong value shows whose it is.
void keepGuiltyWorkItem(Reducer& reducer) {
  if (attemptChange(reducer, makeSingle)) return;
  const Evidence& best = reducer.best();
  const WrongValues* wrong = best.outcome.because<WrongValues>();
  if (wrong == nullptr || wrong->first.front().symptom == Symptom::PrintedText) return;
  const PlannedTrial& planned = *best.planned();
  const WrongValue first = wrong->first.front();
  const MemoryObject& object = planned.trial.memory[first.object];
  const uint64_t bytes = object.contents.size() - (object.image ? 0 : search::kGuardBytes);
  const uint64_t items = planned.trial.launches.front().range.workItems();
  attemptChange(reducer, [&](LaunchSpec& spec) {
    makeSingle(spec);
    skipData(spec, best, first.offset * items / std::max<uint64_t>(bytes, 1), items);
  });
}

void setExtent(LaunchSpec& spec, size_t dimension, uint64_t size) {
  uint64_t& local = spec.local[dimension];
  local = std::min(local, size);
  spec.global[dimension] = size / local * local;
}

// A scalar that equals an extent is most likely that extent.
void followExtent(LaunchSpec& spec, uint64_t from, uint64_t to) {
  for (auto& [name, argument] : spec.arguments) {
    Values* values = valuesOf(argument);
    if (values != nullptr && *values == Values{std::to_string(from)}) *values = {std::to_string(to)};
  }
}

bool shrinkExtent(Reducer& reducer, size_t dimension) {
  const uint64_t size = launchOf(reducer).global[dimension], local = launchOf(reducer).local[dimension];
  for (const uint64_t smaller : {uint64_t{1}, local, size / 2, size <= 4 ? size - 1 : size}) {
    if (smaller == 0 || smaller >= size) continue;
    const auto shrink = [&](LaunchSpec& spec) { setExtent(spec, dimension, smaller); };
    const auto withScalars = [&](LaunchSpec& spec) {
      shrink(spec);
      followExtent(spec, size, spec.global[dimension]);
    };
    const auto upperPart = [&](LaunchSpec& spec) {
      shrink(spec);
      skipData(spec, reducer.best(), size - spec.global[dimension], size);
    };
    if (attemptChange(reducer, withScalars) || attemptChange(reducer, shrink)) return true;
    if (smaller >= size / 2 && attemptChange(reducer, upperPart)) return true;
  }
  return false;
}

void shrinkImage(Reducer& reducer, const std::string& name) {
  const auto sizeIn = [&](auto& spec) -> auto& { return *spec.arguments.at(name).imageSize; };
  if (attemptChange(reducer, [&](LaunchSpec& spec) { sizeIn(spec) = {1, 1, 1}; })) return;
  for (size_t d = 0; d < 3; ++d) {
    while (sizeIn(launchOf(reducer))[d] > 1 &&
           attemptChange(reducer, [&](LaunchSpec& spec) { sizeIn(spec)[d] /= 2; })) {
    }
  }
}

// Each gets a whole buffer of its own, with the same data.
void separateArguments(Reducer& reducer) {
  const LaunchSpec before = launchOf(reducer);
  for (const auto& entry : before.arguments) {
    attemptChange(reducer, [&](LaunchSpec& spec) {
      ArgumentSpec& argument = spec.arguments.at(entry.first);
      const std::optional<SubBuffer> part = argument.part;
      if (before.arguments.contains(argument.buffer)) argument = before.arguments.at(argument.buffer);
      argument.part.reset();
      if (part && argument.content && argument.content->mode == Content::Mode::Data)
        argument.content->lo += static_cast<double>(part->offset);
    });
  }
}

// Runs of steps go from the last to the first, since a step may need those before it.
void dropSteps(Reducer& reducer) {
  for (size_t run = launchOf(reducer).steps.size() / 2; run > 0; run /= 2) {
    for (size_t end = launchOf(reducer).steps.size(); end >= run; end -= run) {
      if (launchOf(reducer).steps.size() == run) break;
      attemptChange(reducer, [&](LaunchSpec& spec) {
        spec.steps.erase(spec.steps.begin() + (end - run), spec.steps.begin() + end);
      });
    }
  }
  const LaunchSpec sequence = launchOf(reducer);
  for (const auto& buffer : sequence.buffers)
    attemptChange(reducer, [&](LaunchSpec& spec) { spec.buffers.erase(buffer.first); });
  for (const auto& argument : sequence.arguments)
    attemptChange(reducer, [&](LaunchSpec& spec) { spec.arguments.erase(argument.first); });
}

// The values of one argument.
class ListShrinker {
 public:
  ListShrinker(Reducer& reducer, size_t parameter)
      : descent_(reducer), parameter_(parameter), name_(reducer.best().parameters[parameter].name) {}

  // A list is repeated to fill its argument, so any stretch of it may do.
  void shorten() {
    const uint64_t reached = scalarsIn(descent_.best(), parameter_);
    const auto prefix = [&](size_t length) { return Values(values().begin(), values().begin() + length); };
    if (attempt({"0"}) || attempt({"1"})) return;
    for (size_t length = 1; length < std::min<uint64_t>(values().size(), reached);
         length *= length < 4 ? 2 : 4) {
      if (attempt(prefix(length))) break;
    }
    if (reached > 0 && reached < values().size()) attempt(prefix(reached));
    while (values().size() > 1 && (attempt(prefix(values().size() / 2)) ||
                                   attempt({values().begin() + values().size() / 2, values().end()}))) {
    }
  }

  void simplify() {
    for (size_t run = (values().size() + 1) / 2; run > 0 && run * kMostRuns >= values().size(); run /= 2) {
      for (size_t first = 0; first < values().size(); first += run) {
        if (!attemptFill(first, run, "0")) attemptFill(first, run, "1");
      }
    }
    for (size_t i = 0; i < values().size() && values().size() <= kMostRuns; ++i) round(i);
  }

 private:
  const ArgumentSpec& argument() const { return launchOf(descent_).arguments.at(name_); }
  const Values& values() const { return argument().content->values; }

  bool attempt(Values list) {
    list.resize(periodOf(list));
    if (list == values()) return true;
    return attemptChange(descent_, [&](LaunchSpec& spec) { spec.arguments[name_].content->values = list; });
  }

  bool attemptFill(size_t first, size_t count, const std::string& value) {
    if (first >= values().size()) return true;
    Values list = values();
    std::fill_n(list.begin() + first, std::min(count, list.size() - first), value);
    return attempt(std::move(list));
  }

  // A float gets fewer digits, and an integer comes nearer to zero.
  void round(size_t index) {
    const ir::Layout layout = search::layoutOf(descent_.best().parameters[parameter_], argument());
    const Scalar type = ir::typeOfScalar(layout, index);
    const auto attemptNear = [&](double value) {
      const std::string literal = search::literalOf(search::bitsNear(value, type), type);
      return index < values().size() && literal != values()[index] && attemptFill(index, 1, literal);
    };
    const auto present = [&] {
      return index < values().size() ? std::strtod(values()[index].c_str(), nullptr) : 0;
    };
    if (isFloat(type)) {
      const double value = present();
      if (!std::isnormal(value)) return;
      const double unit = std::pow(10, std::floor(std::log10(std::abs(value))));
      if (!attemptNear(std::round(value / unit) * unit) && values()[index].size() > 5)
        attemptNear(std::round(value / unit * 100) * unit / 100);
    } else if (type != Scalar::Bool && values().size() <= 4) {
      if (std::abs(present()) > 2 && attemptNear(std::copysign(2, present()))) return;
      for (const double divisor : {65536, 16, 2}) {
        while (std::abs(present()) > 2 * divisor && attemptNear(std::trunc(present() / divisor))) {
        }
      }
    }
  }

  Reducer& descent_;
  size_t parameter_;
  std::string name_;
};

}  // namespace

void shrinkRanges(Reducer& reducer) {
  if (!reducer.best().launch()) return;
  if (reducer.best().isSequence()) return dropSteps(reducer);
  separateArguments(reducer);
  // Without a count, a buffer is as long as the launch needs. One that is shared must keep its own.
  attemptChange(reducer, [](LaunchSpec& spec) {
    for (auto& [name, argument] : spec.arguments) {
      if (!search::isSharedIn(spec, name)) argument.count.reset();
    }
  });
  if (launchOf(reducer).localIsNull)
    attemptChange(reducer, [](LaunchSpec& spec) { spec.localIsNull = false; });
  keepGuiltyWorkItem(reducer);
  attemptChange(reducer, [](LaunchSpec& spec) { spec.offset.clear(); });
  for (size_t d = launchOf(reducer).global.size(); d-- > 0;) {
    while (shrinkExtent(reducer, d)) {
    }
  }
  attemptChange(reducer, [](LaunchSpec& spec) {
    while (spec.global.size() > 1 && spec.global.back() == 1 && spec.offset.empty()) {
      spec.global.pop_back();
      spec.local.pop_back();
    }
  });
  const LaunchSpec spec = launchOf(reducer);
  for (const auto& [name, argument] : spec.arguments) {
    if (argument.imageSize) shrinkImage(reducer, name);
    while (launchOf(reducer).arguments.at(name).count > 1 &&
           attemptChange(reducer,
                         [&, key = name](LaunchSpec& changed) { *changed.arguments.at(key).count /= 2; })) {
    }
  }
}

void shrinkContents(Reducer& reducer, bool simplify) {
  if (!reducer.best().launch()) return;
  LaunchSpec spec = launchOf(reducer);
  const std::vector<ir::Parameter> parameters = reducer.best().parameters;
  // Scalars come first, since they bound the loops and so the buffers.
  for (const bool scalars : {true, false}) {
    for (size_t i = 0; i < parameters.size(); ++i) {
      if ((parameters[i].kind == ir::ParameterKind::Value) != scalars) continue;
      if (valuesOf(spec.arguments[parameters[i].name]) == nullptr) continue;
      ListShrinker list(reducer, i);
      list.shorten();
      if (simplify) list.simplify();
    }
  }
}

}  // namespace clv::repro
