// The fields of the types that both the driver's and the reference's protocol carry.
#pragma once

#include "reference/program/profile.h"
#include "runner/launch/search.h"
#include "runner/launch/trial.h"
#include "runner/process/archive.h"

namespace cereal {

CLVERDICT_PLAIN_BYTES(clv::FloatMode)
CLVERDICT_PLAIN_BYTES(clv::ImageDescription)
CLVERDICT_PLAIN_BYTES(clv::ImageSupport)
CLVERDICT_PLAIN_BYTES(clv::NDRange)
CLVERDICT_FIELDS(clv::Profile, deviceVersion, languageVersions, features, floats, correctlyRoundedDivideSqrt,
                 addressBits, nonUniformGroups, asTypeKeepsBytes, linearSubGroups, maxWorkGroupSize,
                 maxWorkItemSizes, localMemoryBytes, constantBufferBytes, constantArguments, parameterBytes,
                 allocationBytes, printfBufferBytes, bufferAlignment, imageFormats)
CLVERDICT_FIELDS(clv::launch::KernelLimits, maxGroupSize, localMemoryBytes, subGroupSizes, ofSteps)
CLVERDICT_FIELDS(clv::launch::MemoryObject, contents, image, imageAccess)
CLVERDICT_FIELDS(clv::launch::Argument, kind, value, number)
CLVERDICT_FIELDS(clv::launch::Launch, kernel, range, arguments)
CLVERDICT_FIELDS(clv::launch::Trial, memory, launches, needsFreshProgram)

}  // namespace cereal
