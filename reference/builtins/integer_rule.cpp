#include "reference/builtins/integer_rule.h"

#include <algorithm>

namespace clv::builtins {
namespace {

// Walks every box of runs that the arguments make.
class BoxWalk {
 public:
  BoxWalk(const IntegerRule& rule, const LaneCall& call)
      : rule_(rule), call_(call), result_(bitsOf(call.signature.result.scalar)) {}

  Lane run() {
    visit(0);
    if (mayLeaveDomain_) {
      return rule_.outsideDomain.isVoid() && mayStayInDomain_ ? Lane::voided(Cause::PossiblyUndefined)
                                                              : rule_.outsideDomain;
    }
    for (size_t i = 0; i < call_.size(); ++i) result_.blame(call_[i]);
    return result_.lane();
  }

 private:
  void visit(size_t argument) {
    if (argument == call_.size()) return addBox();
    const Scalar type = call_.type(argument);
    for (const Run run : runsOf(bitsOf(type), call_[argument])) {
      box_[argument] = valuesOf(bitsOf(type), isSignedInt(type), run);
      visit(argument + 1);
    }
  }

  void addBox() {
    std::optional<Bounds<Int128>> values;
    for (unsigned corner = 0; corner < 1U << call_.size(); ++corner) {
      Integers point{call_.type()};
      for (size_t i = 0; i < call_.size(); ++i) point.values[i] = corner >> i & 1 ? box_[i].hi : box_[i].lo;
      if (rule_.domain && !rule_.domain(point)) {
        mayLeaveDomain_ = true;
        continue;
      }
      mayStayInDomain_ = true;
      const Int128 value = rule_.value(point);
      values = values ? Bounds<Int128>{std::min(values->lo, value), std::max(values->hi, value)}
                      : Bounds<Int128>{value, value};
    }
    if (!values) return;
    if (rule_.spread == Spread::Distance && box_[0].lo <= box_[1].hi && box_[1].lo <= box_[0].hi)
      values->lo = 0;
    if (rule_.spread == Spread::BitCount) values = {0, bitsOf(call_.type())};
    if (rule_.spread == Spread::Anywhere) values = {0, maskOf(64)};
    result_.add(values->lo, values->hi);
  }

  const IntegerRule& rule_;
  const LaneCall& call_;
  std::array<Bounds<Int128>, kMaxLaneArguments> box_{};
  IntSet result_;
  bool mayLeaveDomain_ = false;
  bool mayStayInDomain_ = false;
};

}  // namespace

Lane IntegerRule::operator()(const LaneCall& call) const {
  Integers point{call.type()};
  bool exact = true;
  for (size_t i = 0; i < call.size(); ++i) {
    if (call[i].isVoid()) return call[i];
    exact = exact && call[i].isExact();
    point.values[i] =
        valuesOf(bitsOf(call.type(i)), isSignedInt(call.type(i)), {call[i].bits, call[i].bits}).lo;
  }
  if (!exact) return BoxWalk(*this, call).run();
  if (domain && !domain(point)) return outsideDomain;
  return Lane::exact(static_cast<uint64_t>(value(point)) & maskOf(bitsOf(call.signature.result.scalar)));
}

}  // namespace clv::builtins
