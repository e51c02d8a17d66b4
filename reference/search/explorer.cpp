#include "reference/search/explorer.h"

#include <algorithm>

#include "reference/program/control_flow.h"
#include "reference/program/operands.h"
#include "reference/search/first_guesses.h"
#include "reference/search/sampling.h"
#include "reference/search/variations.h"

namespace clv::search {
namespace {

using machine::Problem;

// Steps for one launch: at first, and when nothing cheaper will do.
constexpr uint64_t kProbeSteps = 1'000'000, kLaunchSteps = 12'000'000;
// Steps for a whole search: until something passes, to improve on that, and to reach more blocks.
constexpr uint64_t kRescueSteps = 16'000'000, kImproveSteps = 5'000'000, kCoverSteps = 2'000'000;
// And to see each comparison go every way.
constexpr uint64_t kFacetSteps = 500'000;
constexpr uint64_t kStepsToStart = 1000;
constexpr size_t kRescueGuesses = 500, kImproveGuesses = 250, kCoverGuesses = 200, kFacetGuesses = 50;
constexpr size_t kMaxRefused = 6;

}  // namespace

AttemptRef Explorer::tryGuess(Guess guess, uint64_t stepBudget) {
  Setup setup = space_.resolve(guess);
  return trySetup(std::move(guess), std::move(setup), stepBudget);
}

AttemptRef Explorer::trySetup(Guess guess, Setup setup, uint64_t stepBudget) {
  ++guesses_;
  if (stepBudget < kLaunchSteps && std::find(tried_.begin(), tried_.end(), setup) != tried_.end())
    return nullptr;
  tried_.push_back(setup);
  auto attempt =
      std::make_shared<Attempt>(makeAttempt(space_, std::move(guess), std::move(setup), stepBudget));
  steps_ += kStepsToStart + attempt->execution.steps;
  remember(attempt);
  return attempt;
}

// A launch may cost a few times what its parent would at that size.
AttemptRef Explorer::tryFrom(const AttemptRef& parent, Guess guess) {
  uint64_t budget = kProbeSteps / 2;
  if (parent->isDefined()) {
    const uint64_t items = parent->setup.range.workItems();
    const uint64_t expected =
        parent->execution.steps * std::max(space_.rangeOf(guess).workItems(), items) / items;
    budget = std::clamp(expected * 2, kProbeSteps / 4, kLaunchSteps - 1);
  }
  return tryGuess(std::move(guess), budget);
}

void Explorer::rememberRefusal(const AttemptRef& attempt) {
  const std::optional<machine::Finding>& finding = attempt->execution.finding;
  AttemptRef& slot = !finding                                   ? result_.tooLarge
                     : finding->problem == Problem::Unsupported ? result_.unsupported
                     : finding->problem == Problem::OutOfRoom   ? result_.outOfRoom
                     : finding->isUndefined()                   ? result_.undefined
                                                                : result_.undecided;
  if (!slot || attempt->coverage > slot->coverage) slot = attempt;
  const auto place = std::find_if(refused_.begin(), refused_.end(),
                                  [&](const AttemptRef& other) { return attempt->score >= other->score; });
  refused_.insert(place, attempt);
  if (refused_.size() > kMaxRefused) refused_.pop_back();
}

void Explorer::remember(const AttemptRef& attempt) {
  if (attempt->setup.localIsNull && best_ && !best_->setup.localIsNull) return;  // it only repeats another
  hazards_.add(*attempt);
  if (!attempt->isDefined()) return rememberRefusal(attempt);
  const bool isBest = !best_ || attempt->score > best_->score;
  if (isBest) best_ = attempt;
  if (!attempt->hasRace() && (!bestWithoutRace_ || attempt->score > bestWithoutRace_->score))
    bestWithoutRace_ = attempt;
  // A race that the best launch avoids is most likely our own doing.
  if (!isBest && ((attempt->execution.sameValueRace && !best_->hasRace()) || showing_.newsIn(*attempt) == 0))
    return;
  covering_.push_back(attempt);
  showing_.add(*attempt);
}

bool Explorer::isGood() const {
  if (!best_) return false;
  return !space_.use.hasOutput() || (best_->passes() && isWide(space_, *best_) && best_->checked() >= 0.97 &&
                                     (!best_->execution.sameValueRace || guesses_ > kImproveGuesses / 4));
}

bool Explorer::mayGoOn(uint64_t steps, size_t attempts) const {
  return steps_ < steps && guesses_ < attempts;
}

void Explorer::tryFixedLaunch(const Guess& guess) {
  const AttemptRef whole = tryGuess(guess, space_.request.fixedSteps);
  std::optional<Attempt> sample = whole ? attemptSample(space_, *whole) : std::nullopt;
  if (!sample) return;
  result_.undecided.reset();  // its size is no longer what stands in the way
  remember(std::make_shared<Attempt>(std::move(*sample)));
}

void Explorer::tryFirstGuesses() {
  const std::vector<Guess> guesses = firstGuesses(space_);
  if (space_.leavesNothingOpen()) return tryFixedLaunch(guesses.front());
  AttemptRef cheapestTooLong;
  for (const Guess& guess : guesses) {
    const bool single = space_.rangeOf(guess).workItems() == 1 && space_.use.ids.byWorkItem();
    // Only a launch without a race can show a fault.
    const bool needsCleanOne = best_ && best_->hasRace() && !(bestWithoutRace_ && bestWithoutRace_->passes());
    if (!needsCleanOne && (isGood() || (single && best_ && best_->passes()))) return;
    // Where the range is fixed, no later guess is cheaper but by giving up its groups.
    const uint64_t budget = steps_ == 0 && space_.fixesRange() ? kLaunchSteps
                            : steps_ < kImproveSteps / 2       ? kProbeSteps
                                                               : kProbeSteps / 4;
    const AttemptRef attempt = tryGuess(guess, budget);
    if (attempt && attempt->execution.finding && attempt->execution.finding->problem == Problem::OutOfSteps)
      cheapestTooLong = attempt;
  }
  if (!cheapestTooLong || (best_ && best_->passes())) return;
  if (space_.fixesRange()) return tryFixedLaunch(cheapestTooLong->guess);
  tryGuess(cheapestTooLong->guess, kLaunchSteps);
}

// Local memory that stays partly unwritten, or that no group can share, says that the source was written for
// another group.
void Explorer::tryOtherGroups() {
  const auto isAmiss = [&] {
    if (best_ && best_->leavesLocalGaps && best_->firstUninitialised) return true;
    return space_.prepared.waits && space_.use.ids.localIds != 0 &&
           (!best_ || best_->setup.range.groupSize() == 1);
  };
  if (!isAmiss() || space_.fixesGroup()) return;
  const Guess base = best_ && best_->leavesLocalGaps ? best_->guess : firstGuesses(space_).at(1);
  const uint64_t steps = steps_ + kImproveSteps;
  for (const Guess& guess : withOtherGroups(space_, base)) {
    if (!isAmiss() || steps_ > steps) return;
    tryGuess(guess, 2 * kProbeSteps);
  }
}

// One change often uncovers the next complaint.
void Explorer::followUp(AttemptRef attempt, unsigned repairs) {
  for (; attempt && !attempt->isDefined() && repairs > 0; --repairs) {
    // Where all that ends soon skips the work, the work is worth its time.
    const std::optional<machine::Finding>& finding = attempt->execution.finding;
    if (finding && finding->problem == Problem::OutOfSteps && best_ && !best_->passes() &&
        !hasTriedLongLaunch_ && showing_.newBlocksIn(*attempt) > 0) {
      hasTriedLongLaunch_ = true;
      attempt = tryGuess(attempt->guess, kLaunchSteps);
      continue;
    }
    if (AttemptRef next = tryFrom(attempt, mutator_.repair(*attempt))) attempt = std::move(next);
  }
}

void Explorer::improveBest() {
  // What was spent on first guesses must not starve the search of a costly kernel.
  const uint64_t spent = steps_;
  while (!isGood() && !space_.leavesNothingOpen()) {
    const bool passes = best_ && best_->passes();
    // With every block reached and every work-item busy, only other data could pin more, and that shows soon.
    const bool explored = best_ && best_->written > 0 && best_->coverage == 1 && isWide(space_, *best_) &&
                          !best_->execution.sameValueRace && (best_->changed == 0 || best_->checksWork());
    if (explored && !mayGoOn(spent + kImproveSteps / 4, kImproveGuesses / 2)) return;
    if (!mayGoOn(spent + (passes ? kImproveSteps : kRescueSteps), passes ? kImproveGuesses : kRescueGuesses))
      return;
    const bool narrow = passes && !isWide(space_, *best_);
    if (!refused_.empty() && (!best_ || random_.percent(passes && !narrow ? 10 : 40))) {
      followUp(random_.pick(refused_), 4);
    } else if (best_->execution.sameValueRace && random_.percent(60)) {
      followUp(tryFrom(AttemptRef(best_), mutator_.repair(*best_)), 2);
    } else if (narrow && (best_->checked() >= 0.97 || random_.percent(60))) {
      const AttemptRef parent = best_, wider = tryFrom(parent, mutator_.widen(*parent));
      if (wider && wider->isDefined() && wider != best_) followUp(tryFrom(wider, mutator_.widen(*wider)), 1);
      followUp(wider, 3);
    } else {
      const AttemptRef parent = passes || random_.percent(50) ? best_ : random_.pick(covering_);
      const std::vector<Opening> open =
          passes || (parent->written > 0 && parent->checksWork()) ? std::vector<Opening>{} : openings();
      const bool steer = !open.empty() && random_.percent(60);
      followUp(tryFrom(parent, steer ? toOpen(*parent, random_.pick(open)) : mutator_.sharpen(*parent)),
               passes ? 1 : 3);
    }
  }
}

std::vector<Explorer::Opening> Explorer::openings() const {
  std::vector<Opening> found;
  for (uint32_t index : space_.prepared.reachable) {
    const machine::PreparedFunction& function = space_.prepared.functions[index];
    for (uint32_t block = 0; block < function.code->blocks.size(); ++block) {
      if (!showing_.blocks[function.firstBlock + block]) continue;
      for (uint32_t edge : ir::edgesFrom(*function.code, block)) {
        const uint32_t target = function.code->edges[edge].block;
        if (showing_.blocks[function.firstBlock + target] || !function.code->blocks[target].countsForCoverage)
          continue;
        const ir::Operand condition = ir::codeOf(*function.code, block).back().a;
        const ir::Instruction* definition =
            (condition & ir::kConstantBit) == 0 ? function.definitions[condition] : nullptr;
        const auto comparison = std::ranges::find(space_.use.operations, definition, &Operation::instruction);
        const bool compares = comparison != space_.use.operations.end() && ir::isComparison(definition->op);
        found.push_back({function.firstBlock + block, space_.use.flow.of(index, condition),
                         compares ? &*comparison : nullptr});
      }
    }
  }
  return found;
}

Guess Explorer::toOpen(const Attempt& parent, const Opening& opening) {
  if (opening.comparison != nullptr && random_.percent(40))
    return mutator_.provoke(parent, *opening.comparison);
  return mutator_.steer(parent, opening.condition);
}

void Explorer::extendCoverage() {
  const uint64_t steps = steps_ + std::max(kCoverSteps, std::min(8 * best_->execution.steps, kLaunchSteps));
  std::vector<Opening> open = openings();
  // Each branch gets its share of guesses, and a success earns more.
  size_t guesses = guesses_ + std::min(kCoverGuesses, 40 * open.size());
  const size_t mostGuesses = guesses_ + 2 * kCoverGuesses;
  while (!open.empty() && mayGoOn(steps, std::min(guesses, mostGuesses))) {
    const Opening opening = random_.pick(open);
    std::vector<AttemptRef> parents;
    for (const AttemptRef& attempt : covering_) {
      if (attempt->execution.reachedBlocks[opening.block]) parents.push_back(attempt);
    }
    const bool fromBest = best_->execution.reachedBlocks[opening.block] && random_.percent(60);
    const AttemptRef parent = fromBest ? best_ : random_.pick(parents);
    const std::vector<bool> known = showing_.blocks;
    AttemptRef attempt = tryFrom(parent, toOpen(*parent, opening));
    if (attempt && showing_.newBlocksIn(*attempt) > 0) followUp(std::move(attempt), 4);
    if (showing_.blocks == known) continue;
    open = openings();
    guesses = std::max(guesses, guesses_ + std::min(kCoverGuesses, 40 * open.size()));
  }
}

// Operations that have yet to reach a pinned value, comparisons that have yet to go one way or to tie, and
// arithmetic that has always had a 0.
void Explorer::seekFacets() {
  const auto isWanted = [&](const Operation& operation) {
    const uint8_t shown = showing_.shown[operation.index];
    const ir::Op op = operation.instruction->op;
    const uint8_t due = Attempt::kObserved | (ir::isComparison(op) ? machine::facet::kRelations : 0) |
                        (ir::isArithmetic(op) ? machine::facet::kTelling : 0);
    return (shown & due) != due;
  };
  std::vector<const Operation*> wanted;
  for (const Operation& operation : space_.use.operations) {
    // No launch changes what depends on constants and loop counters alone.
    const Flow operands = space_.use.flow.into(operation.function, *operation.instruction);
    const bool isSettled = (showing_.shown[operation.index] & Attempt::kObserved) != 0 &&
                           operands.inputs.none() && !operands.variation.byWorkItem() &&
                           ir::isComparison(operation.instruction->op);
    if (isWanted(operation) && !isSettled) wanted.push_back(&operation);
  }
  const uint64_t steps = steps_ + std::max(kFacetSteps, std::min(3 * best_->execution.steps, kCoverSteps));
  const size_t guesses = guesses_ + std::min(kFacetGuesses, 10 * wanted.size());
  for (const Operation* each : wanted) {
    const bool lacksTie = (showing_.shown[each->index] & machine::facet::kEqual) == 0;
    if (ir::isComparison(each->instruction->op) && lacksTie && mayGoOn(steps, guesses))
      tryFrom(AttemptRef(best_), mutator_.tie(*best_, *each));
  }
  while (!wanted.empty() && mayGoOn(steps, guesses)) {
    const Operation& operation = *random_.pick(wanted);
    const AttemptRef parent = random_.percent(60) ? best_ : random_.pick(covering_);
    followUp(tryFrom(parent, mutator_.provoke(*parent, operation)), 2);
    std::erase_if(wanted, [&](const Operation* each) { return !isWanted(*each); });
  }
}

Exploration Explorer::findBestLaunch() {
  tryFirstGuesses();
  tryOtherGroups();
  if (best_ && best_->changed > 0 && !best_->checksWork())
    firstGood(best_, withWideData(space_, best_->guess));
  improveBest();
  if (best_ && !best_->passes()) tryOtherGroups();
  if (!best_) return result_;
  result_.chosen = {best_};
  result_.hazards = hazards_.hazardsBeside(*best_);
  return result_;
}

Exploration Explorer::findLaunches() {
  findBestLaunch();
  if (!best_ || !space_.use.hasOutput()) return result_;
  extendCoverage();
  const AttemptRef base = best_;
  if (base->execution.steps <= kLaunchSteps / 4) {
    varyData(base);
    varyShape(base);
    varySizes(base);
    seekFacets();
  }
  return choose(base->passes() ? base : best_);
}

}  // namespace clv::search
