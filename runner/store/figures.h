// Which records are benchmarks, and their figures as text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runner/store/run.h"

namespace clv::store {

// Its key among RunOptions::others, with the values for a run of benchmarks alone and for a merged one that
// has other cases too.
constexpr const char* kBenchOption = "bench";
constexpr const char* kOnlyBenchmarks = "true";
constexpr const char* kSomeBenchmarks = "partly";

bool hasBenchmarks(const Run& run);
bool hasOnlyBenchmarks(const Run& run);
// Whether or not it got a figure.
bool isBenchmark(const Run& run, const Result& result);

// Of at least one value.
double medianOf(std::vector<double> values);

// The first part of an id: "latency".
std::string_view kindOf(std::string_view id);
// Whether its figure is the time of one unit, as opposed to a rate.
bool isGivenAsTime(std::string_view id);

enum class UnitName : uint8_t { Leave, Write };

// To three digits: "4.50 ns", "12.3 GB/s", and "850 M/s" or "850 M results/s".
std::string figureText(std::string_view id, const Timing& timing, UnitName unitName);
// "±0.4%", "±12%"
std::string spreadText(const Timing& timing);

}  // namespace clv::store
