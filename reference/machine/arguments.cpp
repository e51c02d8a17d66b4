#include "reference/machine/arguments.h"

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "reference/numeric/regrouping.h"
#include "reference/program/layouts.h"

namespace clv::machine {
namespace {

using ir::ParameterKind;

// No compiler fuses or regroups across launches, and a buffer may have moved in between.
Lane atRest(const Piece& piece) {
  if (piece.lane.kind == Kind::Pointer) return Lane::unknown(Cause::Address);
  return withoutTerms(formatOf(unsignedOfBits(piece.bytes * 8)), piece.lane);
}

bool takesView(const ir::Parameter& parameter) {
  return parameter.kind == ParameterKind::Buffer || parameter.kind == ParameterKind::Image;
}

// The API refuses these, so no driver may be asked for them.
void requireLegal(const Invocation& invocation, const ir::Parameter& parameter, const View& view) {
  if (view.isWhole()) return;
  const std::string name = "`" + parameter.name + "`";
  if (parameter.kind == ParameterKind::Image || parameter.space == ir::Space::Local)
    throw std::invalid_argument(name + " can be neither null nor a sub-buffer");
  if (view.isNull()) return;
  const uint64_t size = invocation.memory.at(view.object).size;
  if (view.size == 0 || view.offset > size || view.size > size - view.offset)
    stop(Problem::OutOfBounds,
         "the sub-buffer " + name + " is no part of its " + std::to_string(size) + " bytes");
  if (view.offset % invocation.bufferAlignment != 0) {
    stop(Problem::Misaligned, "the sub-buffer " + name + " must start at a multiple of " +
                                  std::to_string(invocation.bufferAlignment) + " bytes");
  }
}

// As the launch finds it.
Object objectOf(LaunchState& state, const View& view) {
  const MemoryObject& source = state.invocation.memory.at(view.object);
  ContentSource contents = source.contents;
  if (contents && view.offset != 0) {
    contents = [whole = source.contents, start = view.offset](uint64_t offset, std::span<uint8_t> bytes) {
      whole(start + offset, bytes);
    };
  }
  Object object{.space = ir::Space::Global,
                .size = view.isSubBuffer() ? view.size : source.size,
                .isOnlyRead = source.isOnlyRead && !state.isCautious,
                .isCapped = source.isCapped && view.isWhole(),
                .view = view,
                .image = source.image,
                .storage = Storage(std::move(contents), 0)};
  if (source.earlier != nullptr) state.result.steps += inherit(*source.earlier, view.offset, object);
  return object;
}

Object objectOfParameter(LaunchState& state, uint32_t index) {
  const ir::Parameter& parameter = state.kernel.kernel.parameters[index];
  Object object = objectOf(state, state.invocation.arguments[index].view);
  const bool isImage = parameter.kind == ParameterKind::Image;
  object.name = parameter.name;
  object.argument = index;
  object.space = isImage ? ir::Space::Global : parameter.space;
  object.readOnly =
      isImage ? parameter.imageAccess == ir::ImageAccess::Read : parameter.space == ir::Space::Constant;
  object.alignment = state.invocation.bufferAlignment;
  if (object.space == ir::Space::Local) {
    // It is promised no more than the alignment of its type.
    object.alignment = parameter.layout.alignment;
    object.storage = {};
    object.isOnlyRead = false;
  }
  return object;
}

// The first parameter that sees the same memory in the same way.
uint32_t firstAlike(const LaunchState& state, uint32_t index) {
  const std::vector<ir::Parameter>& parameters = state.kernel.kernel.parameters;
  const auto keyOf = [&](uint32_t i) {
    return std::tuple(state.invocation.arguments[i].view, parameters[i].kind, parameters[i].space,
                      parameters[i].imageAccess);
  };
  uint32_t first = 0;
  while (keyOf(first) != keyOf(index)) ++first;
  return first;
}

// A `restrict` parameter needs watching only if another reaches its object, or other work-items count too.
void openRestrictScopes(LaunchState& state) {
  const bool excludesOthers =
      state.kernel.waits && state.program.floats.waivers.has(Contested::RestrictAcrossBarrier);
  if (excludesOthers) state.restricts.excludeOtherWorkItems(state.timeline);
  const std::vector<Lane> plain = state.pointers;
  const ir::Function& entry = state.program.functions[state.kernel.kernel.function];
  for (size_t i = 0; i < plain.size(); ++i) {
    if (entry.parameters[i].isRestrict &&
        (excludesOthers || std::count(plain.begin(), plain.end(), plain[i]) > 1))
      state.restricts.enterKernelScope(state.pointers[i]);
  }
}

// One memory object as the launch leaves it. `views` are the launch's objects that stand for it.
Object gather(LaunchState& state, uint32_t index, const std::vector<Object*>& views) {
  const MemoryObject& source = state.invocation.memory[index];
  Object* base = nullptr;
  for (Object* each : views) {
    if (each->view->isWhole() && (base == nullptr || each->written)) base = each;
  }
  Object whole = base != nullptr ? std::move(*base) : objectOf(state, View::whole(index));
  for (Object* each : views) {
    if (each == base) continue;
    const uint64_t start = each->view->offset;
    if (each->extent > 0) whole.extent = std::max(whole.extent, start + each->extent);
    if (!each->written) continue;
    whole.written = true;
    each->storage.forEachWritten([&](uint64_t offset, const Piece& piece) {
      whole.storage.store(start + offset, piece.bytes, piece.lane);
    });
  }
  whole.written |= source.earlier != nullptr && source.earlier->written;
  if (views.empty()) return whole;

  whole.name = views.front()->name;
  if (!state.result.finding) {
    const ir::Layout& declared = state.kernel.kernel.parameters[*views.front()->argument].layout;
    state.choices.allowIn(whole, source.image                ? ir::texelLayout(source.image->format)
                                 : source.element != nullptr ? *source.element
                                                             : declared);
  }
  return whole;
}

}  // namespace

uint64_t inherit(Object& earlier, uint64_t offset, Object& object) {
  uint64_t steps = 0;
  if (!earlier.written) return steps;
  earlier.storage.forEachWritten([&](uint64_t at, const Piece& piece) {
    if (at < offset || at - offset >= object.size) return;
    object.storage.store(at - offset, piece.bytes, atRest(piece));
    ++steps;
  });
  return steps;
}

void bindArguments(LaunchState& state) {
  const std::vector<ir::Parameter>& parameters = state.kernel.kernel.parameters;
  for (uint32_t i = 0; i < parameters.size(); ++i) {
    const ir::Parameter& parameter = parameters[i];
    const View& view = state.invocation.arguments[i].view;
    if (parameter.kind == ParameterKind::Unsupported)
      stop(Problem::Unsupported, "an argument of type " + parameter.layout.typeName);
    if (takesView(parameter)) requireLegal(state.invocation, parameter, view);
    const bool hasMemory = takesView(parameter) && !view.isNull();
    const uint32_t owner = hasMemory ? firstAlike(state, i) : i;
    if (hasMemory && owner == i) {
      const ir::ObjectId id = state.memory.add(objectOfParameter(state, i));
      if (state.result.trace) state.result.trace->addView(view, id);
      state.overlaps.add(id, state.memory.object(id));
    } else {
      state.memory.add({});
    }
    state.pointers.push_back(hasMemory ? ir::pointerLane(state.objectOfArgument(owner), {}) : Lane::exact(0));
  }
  openRestrictScopes(state);
  if (state.kernel.hasRestrict || !state.restricts.kernelScopes().empty())
    state.memory.observe(state.restricts);
  if (state.overlaps.hasAny()) state.memory.observe(state.overlaps);
}

std::vector<Object> collectMemory(LaunchState& state) {
  std::vector<std::vector<Object*>> views(state.invocation.memory.size());
  for (size_t i = 0; i < state.pointers.size(); ++i) {
    Object& object = state.memory.object(state.objectOfArgument(i));
    if (object.view) views[object.view->object].push_back(&object);
  }
  std::vector<Object> memory;
  memory.reserve(views.size());
  for (uint32_t i = 0; i < views.size(); ++i) memory.push_back(gather(state, i, views[i]));
  return memory;
}

}  // namespace clv::machine
