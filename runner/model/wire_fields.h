// The fields of the types that both the driver's and the reference's protocol carry.
#pragma once

#include "reference/plan/kernel_limits.h"
#include "reference/plan/trial.h"
#include "reference/program/profile.h"
#include "runner/base/process/archive.h"

namespace cereal {

// A request is a key of the cache, so its bytes must hold no padding.
CLVERDICT_PLAIN_BYTES(clv::FormatSupport)
CLVERDICT_PLAIN_BYTES(clv::Waivers)
CLVERDICT_FIELDS(clv::FloatMode, f16, f32, f64, embedded, madEnable, noSignedZeros, finiteOnly, unsafeMath,
                 correctlyRoundedDivideSqrt, languageVersion, waivers, practical)
CLVERDICT_PLAIN_BYTES(clv::ImageFormat)
CLVERDICT_PLAIN_BYTES(clv::ImageDescription)
CLVERDICT_FIELDS(clv::ImageSupport, kind, format, read, write, readWrite)
CLVERDICT_PLAIN_BYTES(clv::ImageLimits)
CLVERDICT_PLAIN_BYTES(clv::NDRange)
CLVERDICT_FIELDS(clv::Profile, deviceVersion, languageVersions, features, floats, correctlyRoundedDivideSqrt,
                 addressBits, nonUniformGroups, asTypeKeepsBytes, linearSubGroups, maxWorkGroupSize,
                 maxWorkItemSizes, localMemoryBytes, constantBufferBytes, constantArguments, parameterBytes,
                 allocationBytes, globalVariableBytes, printfBufferBytes, bufferAlignment, imageFormats,
                 imageLimits, requirableSubGroupSizes)
CLVERDICT_FIELDS(clv::KernelLimits, maxGroupSize, localMemoryBytes, subGroupSizes, ofSteps)
CLVERDICT_FIELDS(clv::MemoryObject, contents, image, imageAccess)
CLVERDICT_FIELDS(clv::View, object, offset, size)
CLVERDICT_FIELDS(clv::Argument, kind, value, number, view)
CLVERDICT_FIELDS(clv::Launch, kernel, range, arguments, localIsNull)
CLVERDICT_FIELDS(clv::Trial, memory, launches, needsFreshProgram)

}  // namespace cereal
