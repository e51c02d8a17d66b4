// Keeps an application's data out of a reproducer, which is meant to be published.
#pragma once

#include <map>
#include <set>
#include <string>

#include "runner/tools/repro/reducer.h"

namespace clv::repro {

// Each method does nothing unless the original launch is of a recorded program.
class RecordedData {
 public:
  RecordedData() = default;
  explicit RecordedData(const Evidence& original);

  // Puts made-up data in place of the application's where that does as well, and spells out all contents.
  void replace(Reducer& reducer);
  // Makes zero whatever the fault does not need of the rest.
  void erase(Reducer& reducer) const;
  // The reducer has gone back, perhaps to before a replacement.
  void forgetReplacements() { replaced_.clear(); }

  // The arguments that may still hold some.
  std::set<std::string> leftIn(const Evidence& evidence) const;

 private:
  // Null if the argument is gone, or holds nothing of the application's.
  const Content* contentOf(const Evidence& evidence, const std::string& name) const;
  void eraseByHalves(Reducer& reducer, const std::string& name, size_t first, size_t count) const;

  std::map<std::string, ArgumentSpec> original_;
  std::set<std::string> replaced_;
};

}  // namespace clv::repro
