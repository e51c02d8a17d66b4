#include "runner/judge/judge.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <stdexcept>

#include "reference/numeric/float_set.h"
#include "reference/numeric/lane_ops.h"
#include "runner/judge/places.h"

namespace clv::judge {
namespace {

constexpr size_t kValuesKept = 16;

class ObjectJudge {
 public:
  ObjectJudge(size_t index, const MemoryObject& object, const AllowedMemory& allowed, const Bytes& seen,
              WrongValues& found)
      : index_(index),
        object_(object),
        allowed_(allowed),
        expected_(allowed.exact.empty() ? object.contents : allowed.exact),
        seen_(seen),
        found_(found) {}

  void run() {
    if (seen_.size() != expected_.size())
      throw std::invalid_argument("the size of " + allowed_.name + " differs from its plan");
    uint64_t offset = 0;
    for (const LooseValue& loose : allowed_.loose) {
      if (loose.offset < offset || loose.offset + bytesOf(loose.type) > seen_.size())
        throw std::invalid_argument("the plan for " + allowed_.name + " has a value out of place");
      compareExact(offset, loose.offset);
      compareLoose(loose);
      offset = loose.offset + bytesOf(loose.type);
    }
    compareExact(offset, seen_.size());
    if (!allowed_.permuted.empty()) comparePermuted();
  }

 private:
  void compareLoose(const LooseValue& loose) {
    if (allows(loose.allowed, loose.type, bitsAt(seen_, loose.offset, loose.type)) || !count()) return;
    Place place = placeAt(object_, allowed_, loose.offset);
    if (place.offset != loose.offset || bytesOf(place.type) != bytesOf(loose.type))
      place = partOf(place, loose.offset, loose.type);
    keep(place, loose.allowed);
  }

  // A record that is left over is set against one that is missing.
  void comparePermuted() {
    std::vector<const LooseValue*> places;
    for (const LooseValue& loose : allowed_.loose) {
      if (loose.allowed.cause == Cause::AtomicOrder) places.push_back(&loose);
    }
    const size_t length = allowed_.permuted.front().size();
    std::multiset<ValueRecord> missing(allowed_.permuted.begin(), allowed_.permuted.end());
    std::vector<size_t> leftOver;
    for (size_t first = 0; first + length <= places.size(); first += length) {
      ValueRecord record;
      for (const LooseValue* place : std::span(places).subspan(first, length))
        record.push_back(bitsAt(seen_, place->offset, place->type));
      if (missing.extract(record).empty()) leftOver.push_back(first);
    }
    auto first = leftOver.begin();
    for (auto due = missing.begin(); due != missing.end() && first != leftOver.end(); ++due, ++first) {
      for (size_t i = 0; i < length; ++i)
        compareLoose({places[*first + i]->offset, places[*first + i]->type, Lane::exact((*due)[i])});
    }
  }

  void compareExact(uint64_t begin, uint64_t end) {
    for (uint64_t offset = begin; offset < end;) {
      offset = std::mismatch(seen_.data() + offset, seen_.data() + end, expected_.data() + offset).first -
               seen_.data();
      if (offset == end) return;
      if (offset < allowed_.openBytes && !isWritten(offset)) {
        const auto next = writtenAtOrAfter(offset);
        offset = next == allowed_.written.end() ? allowed_.openBytes : next->begin;
        continue;
      }
      Place place = placeAt(object_, allowed_, offset);
      if (place.offset < begin || place.offset + bytesOf(place.type) > end)
        place = partOf(place, offset, Scalar::U8);
      const bool stray = !isWritten(offset);
      found_.strayWrites += stray ? 1 : 0;
      if (count()) {
        WrongValue& wrong =
            keep(place, Lane::exact(bitsAt(expected_, place.offset, place.type)), isInitial(place));
        if (stray) wrong.symptom = Symptom::StrayWrite;
      }
      offset = place.offset + bytesOf(place.type);
    }
  }

  // For a value that the kernel wrote through a pointer of another type.
  static Place partOf(const Place& place, uint64_t offset, Scalar type) {
    return {offset, type,
            "the " + std::string(nameOf(type)) + " at byte " + std::to_string(offset - place.offset) +
                " of " + place.name};
  }

  WrongValue& keep(const Place& place, const Lane& allowed, bool isInitialValue = false) {
    WrongValue wrong{.place = place.name,
                     .argument = allowed_.name,
                     .object = index_,
                     .offset = place.offset,
                     .type = place.type,
                     .seen = bitsAt(seen_, place.offset, place.type),
                     .allowed = allowed,
                     .isInitialValue = isInitialValue};
    wrong.symptom = symptomOf(wrong);
    return found_.first.emplace_back(std::move(wrong));
  }

  bool isInitial(const Place& place) const {
    return bitsAt(seen_, place.offset, place.type) == bitsAt(object_.contents, place.offset, place.type);
  }

  std::vector<ByteRange>::const_iterator writtenAtOrAfter(uint64_t offset) const {
    return std::ranges::partition_point(allowed_.written,
                                        [&](const ByteRange& each) { return each.end <= offset; });
  }

  bool isWritten(uint64_t offset) const {
    const auto range = writtenAtOrAfter(offset);
    return range != allowed_.written.end() && range->begin <= offset;
  }

  // Counts a mismatch, and says whether to keep it.
  bool count() { return ++found_.count <= kValuesKept; }

  size_t index_;
  const MemoryObject& object_;
  const AllowedMemory& allowed_;
  const Bytes& expected_;
  const Bytes& seen_;
  WrongValues& found_;
};

}  // namespace

Symptom symptomOf(const WrongValue& wrong) {
  const Symptom plain = wrong.isInitialValue ? Symptom::Unwritten : Symptom::OtherValue;
  if (!isFloat(wrong.type)) return plain;
  const double seen = decode(formatOf(wrong.type), wrong.seen);
  const FloatSet allowed = floatsOf(formatOf(wrong.type), wrong.allowed);
  const bool allowsZero = allowed.positiveZero || allowed.negativeZero;
  if (std::isnan(seen)) return Symptom::UnexpectedNan;
  if (!allowed.hasInterval() && !allowsZero) return Symptom::MissingNan;
  if (seen == 0 && allowsZero) return Symptom::SignOfZero;
  return wrong.isInitialValue ? plain : symptomOfMiss(seen, allowed.hasInterval() ? allowed.lo : 0);
}

WrongValues findWrongValues(const PlannedTrial& planned, const std::vector<Bytes>& memory,
                            std::optional<std::string_view> printed) {
  if (memory.size() != planned.trial.memory.size() || memory.size() != planned.allowed.size())
    throw std::invalid_argument("the number of memory objects differs from the plan");
  WrongValues found;
  for (size_t i = 0; i < memory.size(); ++i)
    ObjectJudge(i, planned.trial.memory[i], planned.allowed[i], memory[i], found).run();
  if (!printed) return found;
  if (std::optional<std::string> wrong = builtins::findPrintfMismatch(planned.printed, *printed)) {
    ++found.count;
    found.first.push_back({.symptom = Symptom::PrintedText, .place = std::move(*wrong)});
  }
  return found;
}

}  // namespace clv::judge
