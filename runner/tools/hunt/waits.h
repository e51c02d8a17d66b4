// How long a hunt waits for a driver: briefly at first, and in full only as often as it can afford.
#pragma once

#include <algorithm>
#include <mutex>

namespace clv::hunt {

// For one device, and shared by all jobs. Times are in seconds.
class Waits {
 public:
  // `allowance` is what all waits that come to nothing may cost together.
  Waits(double timeout, double allowance, double usual)
      : timeout_(timeout), allowance_(allowance), usual_(usual) {}

  // The --timeout of a first look.
  double brief() const {
    const std::lock_guard lock(mutex_);
    return std::min(timeout_, std::max(kLeastSeconds, kTimesUsual * usual_));
  }

  // A case ended after this long.
  void learn(double seconds) {
    const std::lock_guard lock(mutex_);
    usual_ += (seconds - usual_) / 4;
  }

  // How long a look under the full limits may take; 0 if the allowance is spent. settle() must follow.
  double reserve() {
    const std::lock_guard lock(mutex_);
    const double granted = std::max(allowance_, 0.0);
    allowance_ -= kTimeoutsPerHang * timeout_;
    return granted;
  }

  void settle(double wasted) {
    const std::lock_guard lock(mutex_);
    allowance_ += kTimeoutsPerHang * timeout_ - wasted;
  }

 private:
  static constexpr double kLeastSeconds = 0.5, kTimesUsual = 3;
  static constexpr double kTimeoutsPerHang = 3;  // the first attempt and its retry

  mutable std::mutex mutex_;
  double timeout_, allowance_, usual_;
};

}  // namespace clv::hunt
