#include "runner/oracle/protocol.h"

#include "runner/process/shared_fields.h"

namespace cereal {

CLVERDICT_PLAIN_BYTES(clv::Lane)
CLVERDICT_PLAIN_BYTES(clv::ValueType)
CLVERDICT_PLAIN_BYTES(clv::frontend::Span)
CLVERDICT_PLAIN_BYTES(clv::launch::ByteRange)
CLVERDICT_PLAIN_BYTES(clv::launch::LooseValue)
CLVERDICT_PLAIN_BYTES(clv::oracle::VersionRequest)

CLVERDICT_FIELDS(clv::frontend::CompileRequest, path, source, options, profile, deviceMacros)
CLVERDICT_FIELDS(clv::frontend::SourceFacts, status, reason, diagnostics, driverOptions, notPortable,
                 macrosToProbe, kernelNames, usesSubGroups, usesPrintf)
CLVERDICT_FIELDS(clv::frontend::Edit, span, text)
CLVERDICT_FIELDS(clv::frontend::Cut, edits, depth)
CLVERDICT_FIELDS(clv::frontend::Outline, cuts, blemishes, parameters, body)
CLVERDICT_FIELDS(clv::frontend::OutlineRequest, source, kernel, kind)
CLVERDICT_FIELDS(clv::frontend::RewriteRequest, source, rewrite)

CLVERDICT_FIELDS(clv::launch::Content, mode, lo, hi, values, builtin, parameter, parameterTypes)
CLVERDICT_FIELDS(clv::launch::ArgumentPin, content, count, imageFormat, imageSize, sampler, buffer)
CLVERDICT_FIELDS(clv::launch::LaunchPin, global, local, offset, arguments, name, buffers, steps)

CLVERDICT_FIELDS(clv::ir::Field, offset, scalar, count, name, isPointer)
CLVERDICT_FIELDS(clv::ir::Layout, typeName, size, alignment, fields)
CLVERDICT_FIELDS(clv::ir::Parameter, name, kind, layout, space, isConst, imageKind, imageAccess, depthImage)
CLVERDICT_FIELDS(clv::builtins::PrintedPiece, text, literal, type, value)
CLVERDICT_FIELDS(clv::builtins::Printed, pieces, workItem)
CLVERDICT_FIELDS(clv::launch::AllowedMemory, name, element, exact, loose, written)
CLVERDICT_FIELDS(clv::launch::PlannedTrial, trial, allowed, printed, description, steps)
CLVERDICT_FIELDS(clv::launch::Plan, outlook, reason, diagnostic, trials, workItems, coverage, checked)

CLVERDICT_FIELDS(clv::oracle::Reading, facts, instructions, squaredMathLanes, requiredGroupSizes,
                 excessiveMemory, floats, hasLocalVariables)
CLVERDICT_FIELDS(clv::oracle::PlanRequest, kernel, limits, seed, pins, mostPinnedSteps)
CLVERDICT_FIELDS(clv::oracle::ParametersRequest, kernel)
CLVERDICT_FIELDS(clv::oracle::StageRequest, plan)
CLVERDICT_FIELDS(clv::oracle::GrowRequest, plan, lengthensLoops)
CLVERDICT_FIELDS(clv::oracle::Reply, error, clangVersion, reading, plan, parameters, outline, rewritten,
                 build, files)

}  // namespace cereal

namespace clv::process {

template std::string encode(const oracle::Request&);
template std::string encode(const oracle::Reply&);
template oracle::Request decode(const std::string&);
template oracle::Reply decode(const std::string&);

}  // namespace clv::process
