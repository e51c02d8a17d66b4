// The fields of the types that both the driver's and the reference's protocol carry.
#pragma once

#include "reference/plan/kernel_limits.h"
#include "reference/plan/trial.h"
#include "reference/program/profile.h"
#include "runner/base/process/archive.h"

namespace cereal {

// Field by field: a request is a key of the cache, and a worker may run on another kind of processor.
CLVERDICT_FIELDS(clv::FormatSupport, mayFlush, truncates, infNan)
CLVERDICT_FIELDS(clv::Waivers, bits)
CLVERDICT_FIELDS(clv::FloatMode, f16, f32, f64, embedded, madEnable, noSignedZeros, finiteOnly, unsafeMath,
                 correctlyRoundedDivideSqrt, languageVersion, waivers, practical)
CLVERDICT_FIELDS(clv::ImageFormat, order, type)
CLVERDICT_FIELDS(clv::ImageDescription, kind, format, size)
CLVERDICT_FIELDS(clv::ImageSupport, kind, format, read, write, readWrite)
CLVERDICT_FIELDS(clv::ImageLimits, size2D, size3D, bufferTexels, layers, readImages, writeImages,
                 readWriteImages, samplers)
CLVERDICT_FIELDS(clv::NDRange, dimensions, global, local, offset)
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
