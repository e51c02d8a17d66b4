// What results/ says of each driver: its findings and its baseline. results/findings/README.md has the keys.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/model/diagnosis.h"
#include "runner/report/baseline.h"

namespace clv::report {

// How a finding shows in any kernel. What is empty asks for nothing.
struct Signs {
  std::vector<std::string> builtins;    // globs; the kernel calls one of them
  std::vector<std::string> constructs;  // globs; it has each
  std::string option;                   // it is built with this
  std::string says;                     // the driver breaks down with this text
  // Each wrong value has one of each.
  std::vector<Symptom> symptoms;
  std::vector<std::string> types;
  std::vector<double> seen;
};

// One finding on one driver.
struct DriverFinding {
  std::string driver, what, rule;
  bool isWarning = false;
  Severity severity = Severity::Miscompile;
  std::vector<std::string> cases;  // globs over the corpus's ids
  Signs signs;
};

struct KnownDriver {
  std::string type;  // of its devices: "CPU"
  Baseline baseline;
};

struct Findings {
  std::map<std::string, KnownDriver> drivers;  // by name: "pocl-3.1"
  std::vector<DriverFinding> findings;

  // From the texts of results/findings/*.toml and results/*/baseline.csv, by their paths within results/.
  // Throws std::runtime_error.
  static Findings parse(const std::map<std::string, std::string>& files);
  // Those that are built into the program, so that it has them wherever it is copied to.
  static const Findings& shipped();
};

}  // namespace clv::report
