// The names of a run's files.
#pragma once

#include <array>
#include <cstdint>

namespace clv::store {

constexpr const char* kRunFile = "/run.json";
constexpr const char* kJournalFile = "/journal.txt";
constexpr const char* kAllStatusesFile = "/results.csv";
constexpr const char* kFailuresFile = "/failures.csv";

// The files that grow, in the order in which a record reaches them.
enum Stream : uint8_t { kSources, kDetails, kCases, kResults };
constexpr std::array<const char*, 4> kStreamFiles{"/sources.txt", "/details.jsonl", "/cases.jsonl",
                                                  "/results.jsonl"};

}  // namespace clv::store
