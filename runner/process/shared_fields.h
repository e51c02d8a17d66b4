// The fields of the types that both the driver's and the reference's protocol carry.
#pragma once

#include "reference/program/profile.h"
#include "runner/launch/search.h"
#include "runner/launch/trial.h"
#include "runner/process/archive.h"

namespace cereal {

// A request is a key of the cache, so its bytes must hold no padding.
CLVERDICT_PLAIN_BYTES(clv::FormatSupport)
CLVERDICT_FIELDS(clv::FloatMode, f16, f32, f64, embedded, madEnable, noSignedZeros, finiteOnly, unsafeMath,
                 correctlyRoundedDivideSqrt, languageVersion)
CLVERDICT_PLAIN_BYTES(clv::ImageFormat)
CLVERDICT_PLAIN_BYTES(clv::ImageDescription)
CLVERDICT_FIELDS(clv::ImageSupport, kind, format, read, write, readWrite)
CLVERDICT_PLAIN_BYTES(clv::NDRange)
CLVERDICT_FIELDS(clv::Profile, deviceVersion, languageVersions, features, floats, correctlyRoundedDivideSqrt,
                 addressBits, nonUniformGroups, asTypeKeepsBytes, linearSubGroups, maxWorkGroupSize,
                 maxWorkItemSizes, localMemoryBytes, constantBufferBytes, constantArguments, parameterBytes,
                 allocationBytes, globalVariableBytes, printfBufferBytes, bufferAlignment, imageFormats)
CLVERDICT_FIELDS(clv::launch::KernelLimits, maxGroupSize, localMemoryBytes, subGroupSizes, ofSteps)
CLVERDICT_FIELDS(clv::launch::MemoryObject, contents, image, imageAccess)
CLVERDICT_FIELDS(clv::launch::Argument, kind, value, number)
CLVERDICT_FIELDS(clv::launch::Launch, kernel, range, arguments)
CLVERDICT_FIELDS(clv::launch::Trial, memory, launches, needsFreshProgram)

}  // namespace cereal
