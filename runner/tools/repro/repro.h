// From the record of a fault to the files of its reproducer. Other tools use the shrinker through this
// header.
#pragma once

#include <functional>
#include <string>

#include "runner/model/record.h"
#include "runner/tools/repro/files.h"

namespace clv::repro {

constexpr const char *kKernelFile = "repro.cl", *kProgramFile = "repro.c",
                     *kPiglitFile = "repro.program_test";

// Empty if `now` goes wrong as the record did.
std::string otherSymptomIn(const Outcome& now, const Record& record);

// shrink() for the launch that went wrong, with the included files that the record holds.
Reproducer shrinkRecord(const Record& record, const Device& device, double timeoutSeconds, double seconds,
                        std::function<void(const Evidence&)> onProgress = {});

// The record's whole source, under the directives that fix its options and that launch.
std::string wholeKernelFile(const Record& record);

// Creates the folder, and replaces the files of an earlier reproducer.
void writeFiles(const std::string& folder, const Reproducer& reproducer, const PiglitTest& piglit);

}  // namespace clv::repro
