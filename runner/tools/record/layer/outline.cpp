#include "runner/tools/record/layer/outline.h"

#include <algorithm>
#include <tuple>

#include "runner/tools/record/layer/registry.h"

namespace clv::record {
namespace {

// An object starts at a multiple of this in its parent, so that a view keeps its alignment on any device.
constexpr uint64_t kObjectAlignment = 4096;

// The bytes of an allocation that an argument shows.
struct Span {
  size_t argument = 0;
  const void* allocation = nullptr;
  uint64_t begin = 0, end = 0;
  bool isWhole = false;
  std::shared_ptr<const Memory> memory;
  const void* svm = nullptr;

  bool isImage() const { return memory && memory->image; }
};

std::variant<Span, Omission> spanOf(const SetArgument& argument) {
  if (const auto* omission = std::get_if<Omission>(&argument)) return *omission;
  if (const auto* pointer = std::get_if<SvmPointer>(&argument)) {
    const std::optional<SvmAllocation> allocation = svmAllocationAt(pointer->address);
    if (!allocation) return Omission::SystemPointer;
    const uint64_t begin = static_cast<const char*>(pointer->address) - allocation->start;
    return Span{.allocation = allocation->start,
                .begin = begin,
                .end = allocation->size,
                .isWhole = begin == 0,
                .svm = pointer->address};
  }
  const auto& memory = std::get<std::shared_ptr<const Memory>>(argument);
  if (memory->omission) return *memory->omission;
  if (!Registry<const Memory>::isHeld(memory->handle, *memory)) return Omission::ReleasedMemory;
  const uint64_t begin = memory->image && memory->parent ? memory->parent->offset : memory->offset;
  return Span{.allocation = &memory->root(),
              .begin = begin,
              .end = begin + memory->size,
              .isWhole = memory->image || !memory->parent,
              .memory = memory};
}

// Spans that overlap, by their beginnings.
struct Group {
  std::vector<const Span*> spans;
  uint64_t end = 0;
  size_t firstArgument = 0;
};

// In the order of the arguments, which unlike that of addresses is the same in every run.
std::vector<Group> groupsOf(std::vector<Span>& spans) {
  std::ranges::sort(spans, {}, [](const Span& span) {
    return std::tuple(reinterpret_cast<uintptr_t>(span.allocation), span.begin, ~span.end);
  });
  std::vector<Group> groups;
  for (const Span& span : spans) {
    if (groups.empty() || groups.back().spans.front()->allocation != span.allocation ||
        groups.back().end <= span.begin)
      groups.push_back({.firstArgument = span.argument});
    Group& group = groups.back();
    group.spans.push_back(&span);
    group.end = std::max(group.end, span.end);
    group.firstArgument = std::min(group.firstArgument, span.argument);
  }
  std::ranges::sort(groups, {}, &Group::firstArgument);
  return groups;
}

bool mixesImageWithOther(const Group& group) {
  return std::ranges::any_of(group.spans, &Span::isImage) &&
         std::ranges::any_of(group.spans,
                             [&](const Span* span) { return span->memory != group.spans.front()->memory; });
}

void addObject(Outline& outline, const Group& group) {
  const Span& first = *group.spans.front();
  const uint64_t start = first.isImage() ? first.begin : first.begin - first.begin % kObjectAlignment;
  const auto object = static_cast<uint32_t>(outline.recorded.memory.size());
  outline.recorded.memory.push_back(
      {.size = group.end - start, .image = first.memory ? first.memory->image : std::nullopt});
  uint64_t covered = 0;
  for (const Span* span : group.spans) {
    const uint64_t offset = span->begin - start, size = span->end - span->begin;
    outline.recorded.launch.arguments[span->argument] = {
        .kind = Argument::Kind::Memory,
        .view = span->isWhole ? View::whole(object) : View{object, offset, size}};
    if (span->end > covered) outline.pieces.push_back({object, offset, size, span->memory, span->svm});
    covered = std::max(covered, span->end);
  }
}

}  // namespace

std::variant<Outline, Omission> outlineOf(Launch launch, const KernelArguments& arguments) {
  if (arguments.reachesOtherSvm) return Omission::StoredPointers;
  launch.arguments.resize(arguments.values.size());
  std::vector<Span> spans;
  for (size_t i = 0; i < arguments.values.size(); ++i) {
    if (const auto* plain = std::get_if<Argument>(&arguments.values[i])) {
      launch.arguments[i] = *plain;
      continue;
    }
    auto span = spanOf(arguments.values[i]);
    if (const auto* omission = std::get_if<Omission>(&span)) return *omission;
    spans.emplace_back(std::get<Span>(std::move(span))).argument = i;
  }
  Outline outline{.recorded = {.launch = std::move(launch)}};
  uint64_t bytes = 0;
  for (const Group& group : groupsOf(spans)) {
    if (mixesImageWithOther(group)) return Omission::ImageSharesMemory;
    addObject(outline, group);
    bytes += outline.recorded.memory.back().size;
  }
  if (bytes > kMostLaunchBytes) return Omission::TooLarge;
  return outline;
}

}  // namespace clv::record
