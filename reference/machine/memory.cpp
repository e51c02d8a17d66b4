#include "reference/machine/memory.h"

#include <algorithm>
#include <new>

#include "reference/machine/pointers.h"

namespace clv::machine {
namespace {

constexpr uint64_t kStepsPerPage = 96;
// What a page takes at most, with its cells and shadows if it may be written.
constexpr uint64_t kBytesOfReadPage = 350, kBytesOfWrittenPage = 4000, kMostBytesHeld = 1'200'000'000;

[[noreturn]] void stopAtAddress(const Lane& address) {
  if (!address.isExact()) stopAtInexact(address, "an address");
  stop(Problem::InvalidPointer,
       address.bits == 0 ? "access through a null pointer" : "access through an integer that is no address");
}

unsigned alternativesOf(const Lane& address) {
  if (address.kind != Kind::Pointer) stopAtAddress(address);
  return ir::pointerOf(address).alternatives + 1U;
}

[[noreturn]] void refuse(const Access& access, const Lane& address, uint64_t alignment) {
  const ir::Pointer pointer = ir::pointerOf(address);
  const Object& object = access.object;
  const int64_t end = access.offset + static_cast<int64_t>(access.bytes);
  if (!object.live || pointer.life != object.life)
    throw findingAt(access, Problem::DeadVariable, ", whose lifetime has ended");
  if (access.offset < 0) throw findingAt(access, Problem::OutOfBounds, "");
  const bool isInMember =
      access.offset >= pointer.begin && (end <= pointer.end || pointer.end == ir::Pointer::kFar);
  if (end > static_cast<int64_t>(object.size) && object.isCapped && isInMember)
    throw findingAt(access, Problem::OutOfRoom,
                    ", which was given " + std::to_string(object.size) + " bytes");
  if (end > static_cast<int64_t>(object.size))
    throw findingAt(access, Problem::OutOfBounds, ", which has " + std::to_string(object.size) + " bytes");
  if (access.offset < pointer.begin || end > pointer.end) {
    throw findingAt(access, Problem::OutOfBounds,
                    ", outside the array or member at offsets " + std::to_string(pointer.begin) + " to " +
                        std::to_string(pointer.end));
  }
  if (access.writes() && !object.isWritable(access.offset, access.bytes))
    throw findingAt(access, Problem::WriteToConstant, "");
  std::string complaint = " needs an alignment of " + std::to_string(alignment);
  if (object.alignment < alignment) complaint += ", and the object has " + std::to_string(object.alignment);
  throw findingAt(access, Problem::Misaligned, complaint);
}

}  // namespace

ir::ObjectId Memory::add(Object object) {
  objects_.push_back(std::make_unique<Object>(std::move(object)));
  return static_cast<ir::ObjectId>(objects_.size() - 1);
}

[[gnu::always_inline]] inline Access Memory::check(const Lane& address, unsigned alternative, uint64_t bytes,
                                                   bool writes, const AccessStyle& style) {
  const ir::Pointer pointer = ir::pointerOf(address);
  const ir::ObjectId id = ir::objectOf(address);
  const Object& target = object(id);
  const int64_t offset = pointer.offset + int64_t{pointer.stride} * alternative;
  const AccessKind kind = style.atomic ? (writes ? AccessKind::AtomicWrite : AccessKind::AtomicRead)
                                       : (writes ? AccessKind::Write : AccessKind::Read);
  const Access access{target, id, offset, bytes, kind, style.aliasClass, pointer.restrictScope, location_};
  const uint64_t end = offset + bytes;
  const bool inside = offset >= 0 && offset >= pointer.begin && bytes <= target.size && end <= target.size &&
                      static_cast<int64_t>(end) <= pointer.end;
  const bool aligned = ((offset | target.alignment) & (style.alignment - 1)) == 0;
  if (!inside || !aligned || !target.live || pointer.life != target.life ||
      (writes && !target.isWritable(offset, bytes)))
    refuse(access, address, style.alignment);
  return access;
}

[[gnu::always_inline]] inline uint64_t Memory::announce(const Access& access, unsigned alternative) {
  Object& target = object(access.id);
  if (target.isOnlyRead && access.writes()) {
    hasBrokenHint_ = true;
    stop(Problem::Undecided, "a buffer is written after all");
  }
  for (Observer* observer : observers_) observer->onAccess(access);
  target.extent = std::max(target.extent, access.offset + access.bytes);
  target.written |= access.writes();
  if (target.comesFromHost()) ++hostAccesses_;
  steps_ += (alternative > 0 ? 2 : 0) + access.bytes / 8;
  return access.offset;
}

[[gnu::always_inline]] inline uint64_t Memory::admit(const Lane& address, unsigned alternative,
                                                     uint64_t bytes, bool writes, const AccessStyle& style) {
  return announce(check(address, alternative, bytes, writes, style), alternative);
}

void Memory::addPages(const Object& target, uint64_t pages) {
  if (pages == 0) return;
  bytesHeld_ += pages * (target.isNeverWritten() ? kBytesOfReadPage : kBytesOfWrittenPage);
  steps_ += pages * kStepsPerPage;
  if (bytesHeld_ > kMostBytesHeld) stop(Problem::OutOfMemory, "the launch touches too much memory");
}

Lane Memory::read(ir::ObjectId id, uint64_t offset, unsigned bytes) {
  Storage& storage = object(id).storage;
  const uint64_t pages = storage.pagesTouched();
  const Lane lane = storage.load(offset, bytes);
  addPages(object(id), storage.pagesTouched() - pages);
  return lane;
}

void Memory::write(ir::ObjectId id, uint64_t offset, Scalar type, Lane lane, bool certain) {
  Object& target = object(id);
  const unsigned bytes = bytesOf(type);
  const bool undoable = forkDepth() > target.forkDepth;
  if (!certain || undoable) {
    const Lane old = read(id, offset, bytes);
    if (undoable) undoLog_.push_back({id, static_cast<uint32_t>(offset), type, old});
    if (!certain) lane = joinValues(type, old, lane);
    forkedChanges_ += undoable && lane != old ? 1 : 0;
  }
  // So that an output which cannot be pinned has a line to show.
  const bool usesOrigin = lane.kind == Kind::Pointer || (lane.flags & Lane::kRegroupable) != 0;
  if (!lane.isExact() && !usesOrigin && lane.origin == 0 && target.comesFromHost()) lane.origin = location_;
  const uint64_t pages = target.storage.pagesTouched();
  target.storage.store(offset, bytes, lane);
  addPages(target, target.storage.pagesTouched() - pages);
}

void Memory::load(const Lane& address, ValueType type, const AccessStyle& style, Lane* result) {
  const unsigned bytes = bytesOf(type.scalar), alternatives = alternativesOf(address);
  if (alternatives == 1 && type.lanes == 1) {
    const uint64_t offset = admit(address, 0, bytes, false, style);
    Storage& storage = object(ir::objectOf(address)).storage;
    const uint64_t pages = storage.pagesTouched();
    new (result) Lane(storage.load(offset, bytes));
    return addPages(object(ir::objectOf(address)), storage.pagesTouched() - pages);
  }
  for (unsigned alternative = 0; alternative < alternatives; ++alternative) {
    Access access = check(address, alternative, bytes * type.lanes, false, style);
    access.lanes = type.lanes;
    const uint64_t offset = announce(access, alternative);
    for (unsigned i = 0; i < type.lanes; ++i) {
      const Lane lane = read(ir::objectOf(address), offset + i * bytes, bytes);
      result[i] = alternative == 0 ? lane : joinValues(type.scalar, result[i], lane);
    }
  }
}

void Memory::store(const Lane& address, ValueType type, const AccessStyle& style, const Lane* value) {
  const unsigned bytes = bytesOf(type.scalar), alternatives = alternativesOf(address);
  for (unsigned alternative = 0; alternative < alternatives; ++alternative) {
    Access access = check(address, alternative, bytes * type.lanes, true, style);
    access.lanes = type.lanes;
    access.stored = value;
    for (unsigned i = 0; i < type.lanes && (type.lanes > 1 || style.aliasClass == 0); ++i) {
      if (read(access.id, access.offset + i * bytes, bytes) == value[i]) access.unchangedLanes |= 1U << i;
    }
    const uint64_t offset = announce(access, alternative);
    for (unsigned i = 0; i < type.lanes; ++i) {
      // Clang stores to one lane by storing the whole vector, but the others are not values that it wrote.
      if (type.lanes > 1 && (access.unchangedLanes >> i & 1) != 0) continue;
      write(access.id, offset + i * bytes, type.scalar, value[i], alternatives == 1);
    }
  }
}

bool Memory::changesNothing(const Access& access) {
  const unsigned bytes = access.bytes / access.lanes;
  for (unsigned i = 0; access.stored != nullptr && i < access.lanes; ++i) {
    const Lane old = read(access.id, access.offset + i * bytes, bytes);
    if (!old.isExact() || !access.stored[i].isExact() || old.bits != access.stored[i].bits) return false;
  }
  return access.stored != nullptr;
}

void Memory::require(const Lane& address, uint64_t bytes, uint64_t alignment) {
  for (unsigned alternative = 0; alternative < alternativesOf(address); ++alternative) {
    const Access access = check(address, alternative, bytes, false, {.alignment = alignment});
    Object& target = object(access.id);
    target.extent = std::max(target.extent, access.offset + bytes);
  }
}

void Memory::narrow(const Lane& address, Scalar type, const Lane& lane) {
  if (address.kind != Kind::Pointer || ir::pointerOf(address).alternatives > 0) return;
  const ir::ObjectId id = ir::objectOf(address);
  if (forkDepth() > object(id).forkDepth) write(id, ir::pointerOf(address).offset, type, lane, true);
}

void Memory::copy(const Lane& to, const Lane& from, uint64_t bytes, uint64_t alignment) {
  if (bytes == 0) return;
  const AccessStyle style{.alignment = alignment};
  const unsigned sources = alternativesOf(from), targets = alternativesOf(to);
  std::vector<Piece> pieces;
  for (unsigned alternative = 0; alternative < sources; ++alternative) {
    uint64_t offset = admit(from, alternative, bytes, false, style);
    Storage& storage = object(ir::objectOf(from)).storage;
    if (alternative == 0) {
      for (uint64_t done = 0; done < bytes; done += pieces.back().bytes)
        pieces.push_back(storage.pieceAt(offset + done, bytes - done));
      continue;
    }
    for (Piece& piece : pieces) {
      piece.lane = joinValues(unsignedOfBits(piece.bytes * 8), piece.lane, storage.load(offset, piece.bytes));
      offset += piece.bytes;
    }
  }
  steps_ += pieces.size() * (sources + targets - 2) + pieces.size() / 2;
  for (unsigned alternative = 0; alternative < targets; ++alternative) {
    uint64_t offset = admit(to, alternative, bytes, true, style);
    for (const Piece& piece : pieces) {
      write(ir::objectOf(to), offset, unsignedOfBits(piece.bytes * 8), piece.lane, targets == 1);
      offset += piece.bytes;
    }
  }
}

void Memory::fill(const Lane& to, uint64_t bytes, const Lane& byte) {
  if (bytes == 0) return;
  const unsigned targets = alternativesOf(to);
  for (unsigned alternative = 0; alternative < targets; ++alternative) {
    const uint64_t offset = admit(to, alternative, bytes, true, {});
    steps_ += bytes / 2;
    for (uint64_t i = 0; i < bytes; ++i) write(ir::objectOf(to), offset + i, Scalar::U8, byte, targets == 1);
  }
}

std::string Memory::loadString(const Lane& address) {
  std::string text;
  for (;;) {
    Lane character;
    load(offsetPointer(address, Lane::exact(text.size()), 64, 1), {Scalar::U8, 1}, {}, &character);
    if (requireExact(character, "a string") == 0) return text;
    text.push_back(static_cast<char>(character.bits));
  }
}

void Memory::start(ir::ObjectId id) {
  Object& target = object(id);
  for (Observer* observer : observers_) observer->onReset(id);
  target.bornAt = ++births_;
  if (target.live && forkDepth() > target.forkDepth) {
    // The other side of the branch still needs the old contents.
    for (uint64_t offset = 0; offset < target.extent;) {
      const unsigned bytes = target.storage.pieceAt(offset, target.extent - offset).bytes;
      write(id, offset, unsignedOfBits(bytes * 8), Lane::voided(Cause::Uninitialised, location_), true);
      offset += bytes;
    }
    return;
  }
  target.live = true;
  target.forkDepth = forkDepth();
  target.storage.reset();
}

Lane Memory::startVariable(ir::ObjectId id) {
  Object& target = object(id);
  // The other side of an undecided branch may still use its pointers.
  if (!target.live || forkDepth() <= target.forkDepth) ++target.life;
  target.constBytes = nullptr;
  start(id);
  return ir::pointerLane(id, {.life = target.life});
}

void Memory::end(ir::ObjectId id) {
  Object& target = object(id);
  if (forkDepth() <= target.forkDepth) target.live = false;
}

void Memory::beginFork() { forks_.push_back({undoLog_.size()}); }

std::vector<Memory::Change> Memory::undoSide() {
  std::vector<Change> left(undoLog_.begin() + static_cast<ptrdiff_t>(forks_.back().logStart), undoLog_.end());
  for (Change& change : left) change.lane = read(change.object, change.offset, bytesOf(change.type));
  for (; undoLog_.size() > forks_.back().logStart; undoLog_.pop_back()) {
    const Change& change = undoLog_.back();
    object(change.object).storage.store(change.offset, bytesOf(change.type), change.lane);
  }
  const auto place = [](const Change& change) {
    return std::tuple(change.object, change.offset, change.type);
  };
  std::sort(left.begin(), left.end(), [&](const Change& a, const Change& b) { return place(a) < place(b); });
  left.erase(std::unique(left.begin(), left.end(), [&](auto& a, auto& b) { return place(a) == place(b); }),
             left.end());
  return left;
}

void Memory::switchToSecondSide() { forks_.back().firstSide = undoSide(); }

void Memory::joinFork() {
  std::vector<Change> second = forks_.back().firstSide;
  for (Change& change : second) change.lane = read(change.object, change.offset, bytesOf(change.type));
  for (const Change& change : undoSide()) second.push_back(change);
  const std::vector<Change> first = std::move(forks_.back().firstSide);
  forks_.pop_back();

  // Every join is taken before any is stored, since places of different widths may overlap.
  for (const Change& change : first) write(change.object, change.offset, change.type, change.lane, true);
  for (Change& change : second)
    change.lane =
        joinValues(change.type, read(change.object, change.offset, bytesOf(change.type)), change.lane);
  for (const Change& change : second) write(change.object, change.offset, change.type, change.lane, true);
}

}  // namespace clv::machine
