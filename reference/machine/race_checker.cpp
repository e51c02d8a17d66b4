#include "reference/machine/race_checker.h"

#include <algorithm>

namespace clv::machine {
namespace {

template <typename T>
void repeatEachFourTimes(std::vector<T>& words) {
  std::vector<T> bytes(words.size() * 4);
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = words[i / 4];
  words = std::move(bytes);
}

}  // namespace

void RaceChecker::onReset(ir::ObjectId id) {
  if (id < shadows_.size()) shadows_[id].clear();
}

void RaceChecker::splitIntoBytes(Page& page) {
  repeatEachFourTimes(page.writes);
  repeatEachFourTimes(page.reads);
  repeatEachFourTimes(page.atomic);
  page.shift = 0;
}

void RaceChecker::onAccess(const Access& access) {
  if (!access.object.isShared() || access.object.isNeverWritten()) return;
  if (access.id >= shadows_.size()) shadows_.resize(access.id + 1);
  const uint64_t end = access.offset + access.bytes;
  for (uint64_t offset = access.offset; offset < end;) {
    Page& page = shadows_[access.id].at(offset);
    if (page.shift != 0 && (offset % 4 != 0 || end - offset < 4)) splitIntoBytes(page);
    const unsigned granule = offset % kPageBytes >> page.shift;
    // By far the commonest access: a read of what was written before a barrier, or by the host.
    if (access.kind == AccessKind::Read && page.atomic.empty() && !access.object.image &&
        (page.writes.empty() || timeline_.happensBeforeNow(page.writes[granule].slice, access.object))) {
      record(page.edit(page.reads, granule), access);
    } else {
      visit(page, granule, access);
    }
    offset += 1U << page.shift;
  }
}

void RaceChecker::visit(Page& page, unsigned granule, const Access& access) {
  const Stamp lastWrite = page.writes.empty() ? Stamp{} : page.writes[granule];
  // The first store stays the one to conflict with, since the second may be followed by another value.
  const bool repeats = storesSameValue(lastWrite, access);
  if (!repeats) check(lastWrite, "write", access);
  if (access.object.image && !access.writes() && !timeline_.isVisibleInImage(lastWrite.slice, access.object))
    throw findingAt(access, Problem::ImageMisuse, " follows the work-item's own write with no image fence");
  if (access.writes() && !page.reads.empty()) {
    for (const Stamp& read : page.reads[granule]) check(read, "read", access);
  }
  if (access.kind == AccessKind::AtomicRead || access.kind == AccessKind::AtomicWrite) {
    AtomicGranule& atomic = page.edit(page.atomic, granule);
    record(access.writes() ? atomic.writes : atomic.reads, access);
    return;
  }
  if (!page.atomic.empty()) {
    for (const Stamp& write : page.atomic[granule].writes) check(write, "atomic write", access);
    if (access.writes()) {
      for (const Stamp& read : page.atomic[granule].reads) check(read, "atomic read", access);
    }
  }
  if (access.writes()) {
    if (!repeats) page.edit(page.writes, granule) = {timeline_.now(), access.location};
  } else {
    record(page.edit(page.reads, granule), access);
  }
}

inline bool RaceChecker::isOrdered(SliceId slice, const Access& access) const {
  return timeline_.happensBeforeNow(slice, access.object) ||
         (isTolerant_ && !access.object.image && timeline_.isBehindLocalFence(slice));
}

inline bool RaceChecker::storesSameValue(const Stamp& earlier, const Access& access) {
  if (access.kind != AccessKind::Write || isOrdered(earlier.slice, access) || !isTolerant_ ||
      !timeline_.workItemOf(earlier.slice) || !memory_.changesNothing(access))
    return false;
  if (!sameValueRace) {
    sameValueRace = raceWith(earlier, "write", access);
    sameValueRace->message += " of the same value";
  }
  return true;
}

inline void RaceChecker::check(const Stamp& earlier, const char* what, const Access& access) {
  if (!timeline_.happensBeforeNow(earlier.slice, access.object)) bearOrReport(earlier, what, access);
}

void RaceChecker::bearOrReport(const Stamp& earlier, const char* what, const Access& access) {
  if (!isOrdered(earlier.slice, access)) throw raceWith(earlier, what, access);
  if (localFenceRace) return;
  localFenceRace = raceWith(earlier, what, access);
  localFenceRace->message += ", since the barrier between them lacks CLK_GLOBAL_MEM_FENCE";
}

Finding RaceChecker::raceWith(const Stamp& earlier, const char* what, const Access& access) const {
  const std::optional<GlobalId> other = timeline_.workItemOf(earlier.slice);
  const std::string actor = !other                                   ? "an async copy"
                            : timeline_.isInThisGroup(earlier.slice) ? "another work-item"
                                                                     : "another work-group";
  Finding finding = findingAt(access, Problem::Race, " conflicts with " + actor + "'s " + what);
  finding.note = Note{std::string("no barrier orders it with this ") + what, earlier.location, other};
  finding.location = access.location;
  finding.workItem = timeline_.workItemOf(timeline_.now());
  if (workspace_ == nullptr || workspace_->frames.empty()) return finding;
  finding.function = workspace_->frames.back().function->index;
  finding.instruction = workspace_->frames.back().next - 1;
  return finding;
}

inline void RaceChecker::record(Witnesses& witnesses, const Access& access) const {
  const Stamp stamp{timeline_.now(), access.location};
  if (isOrdered(witnesses[0].slice, access)) {
    witnesses[0] = stamp;
  } else if (!timeline_.isInThisSubGroup(witnesses[0].slice) || isOrdered(witnesses[1].slice, access)) {
    witnesses[1] = stamp;
  }
}

}  // namespace clv::machine
