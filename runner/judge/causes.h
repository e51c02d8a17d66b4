// The one classifier of faults, for reports, hunts and the shrinker.
//
// A fault is first reduced to its manner: what the driver did, without what varies from case to case. If the
// driver said what stopped it, that is the cause. So is wrong printed text, or a stray write. Next comes the
// builtin that a generated or a small kernel tests, then a sum in a loop that is nearly right, and then a
// builtin that has shown the same symptom alone. Otherwise the kernel's traits point at a construct. All of
// this is decided on types, and on text that a driver wrote; headings.h words the result.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "runner/judge/suspects.h"
#include "runner/model/record.h"

namespace clv::judge {

// How a driver went wrong, whatever the kernel.
struct Manner {
  enum class Kind : uint8_t { WrongValues, FailedBuild, Hang, Death, Refusal, Other };

  Kind kind = Kind::Other;
  Phase phase = Phase::None;  // of a hang or a death
  int signal = 0;             // of a death; 0 if the driver exited
  std::string call, error;    // of a refusal
  std::string complaint;      // the pattern of what the driver said, if it said anything

  bool namesCause() const { return !complaint.empty(); }
  // Without the type that ends the name of an LLVM intrinsic in the complaint.
  Manner forAnyType() const;
  friend auto operator<=>(const Manner&, const Manner&) = default;
};

Manner mannerOf(const Outcome& fault);

// What a case tests, or all that a small kernel calls.
struct Subject {
  enum class Kind : uint8_t { Builtins, Operator };

  Kind kind = Kind::Builtins;
  std::string name;  // empty for any operator

  friend auto operator<=>(const Subject&, const Subject&) = default;
};

// The one builtin, operator or pattern that a generated case tests.
std::optional<Subject> subjectOfGenerated(const Record& record);

// Equal for the faults of one group. It holds only what sets the group apart.
struct LikelyCause {
  // The one thing about the kernel that is worth saying, where there is no subject.
  enum class Hint : uint8_t {
    None,
    PrintedVectors,
    SumInLoop,
    ImageWrites,
    Barriers,
    Atomics,
    Loops,
    NoLoops
  };

  Manner manner;
  Symptom symptom = Symptom::OtherValue;
  std::optional<Subject> subject;
  Hint hint = Hint::None;
  std::optional<Suspects> remains;  // what shrinking left

  friend auto operator<=>(const LikelyCause&, const LikelyCause&) = default;
};

// Its memory is bounded by the number of builtins and devices, whatever the number of cases.
class CauseFinder {
 public:
  using Survey = std::function<std::optional<frontend::Traits>(const Record&)>;

  // `survey` is asked for the traits that a record lacks, when they matter.
  explicit CauseFinder(Survey survey = nullptr) : survey_(std::move(survey)) {}

  // Optional, and to be called for all of a run's records first: a wrong value in a kernel with one suspect
  // builtin explains the same symptom in kernels with many.
  void learn(const Record& record);

  // The record must be a driver fault.
  LikelyCause causeOf(const Record& record) const;

 private:
  std::optional<frontend::Traits> traitsOf(const Record& record) const;
  std::optional<Subject> subjectOf(const Record& record) const;
  LikelyCause causeOfWrongValues(const Record& record) const;
  std::optional<Subject> likeliestIn(const frontend::Traits& traits, size_t device, Symptom symptom) const;

  Survey survey_;
  // How many cases showed it, by device, subject and symptom.
  std::map<std::tuple<size_t, Subject, Symptom>, uint64_t> evidence_;
};

// Whether a case goes wrong as it did in a run, as far as a folder tells.
bool showsAlike(const Outcome& recorded, const Outcome& now);

// Whether `later`, which a smaller kernel shows, may well be the fault of `original`.
bool isSameFault(const Outcome& original, const Outcome& later);

}  // namespace clv::judge
