#include "runner/planner/protocol.h"

#include "runner/model/wire_fields.h"

namespace cereal {

CLVERDICT_PLAIN_BYTES(clv::Lane)
CLVERDICT_PLAIN_BYTES(clv::ValueType)
CLVERDICT_PLAIN_BYTES(clv::frontend::Span)
CLVERDICT_PLAIN_BYTES(clv::ByteRange)
CLVERDICT_PLAIN_BYTES(clv::SubBuffer)
CLVERDICT_PLAIN_BYTES(clv::RecordedLaunches)
CLVERDICT_PLAIN_BYTES(clv::LooseValue)
CLVERDICT_PLAIN_BYTES(clv::planner::VersionRequest)

CLVERDICT_FIELDS(clv::IncludeRule, folders, headerFolders)
CLVERDICT_FIELDS(clv::frontend::CompileRequest, path, source, options, profile, deviceMacros, includeRule,
                 isOptimised, bitcode)
CLVERDICT_FIELDS(clv::frontend::Traits, builtins, constructs, statements)
CLVERDICT_FIELDS(clv::frontend::SurveyRequest, source, includes, directory)
CLVERDICT_FIELDS(clv::frontend::SourceFacts, status, reason, heading, diagnostics, driverOptions, notPortable,
                 unmodelled, macrosToProbe, kernelNames, usesSubGroups, usesPrintf, traits)
CLVERDICT_FIELDS(clv::frontend::Edit, span, text)
CLVERDICT_FIELDS(clv::frontend::Cut, edits, depth)
CLVERDICT_FIELDS(clv::frontend::Outline, cuts, blemishes, parameters, body)
CLVERDICT_FIELDS(clv::frontend::OutlineRequest, source, kernel, kind)
CLVERDICT_FIELDS(clv::frontend::RewriteRequest, source, rewrite)

CLVERDICT_FIELDS(clv::Content, mode, lo, hi, values, builtin, parameter, parameterTypes)
CLVERDICT_FIELDS(clv::ArgumentSpec, content, count, imageFormat, imageSize, sampler, buffer, isNull, part)
CLVERDICT_FIELDS(clv::LaunchSpec, global, local, offset, arguments, name, buffers, steps, localIsNull,
                 isRecorded)

CLVERDICT_FIELDS(clv::ir::Field, offset, scalar, count, name, isPointer)
CLVERDICT_FIELDS(clv::ir::Layout, typeName, size, alignment, fields)
CLVERDICT_FIELDS(clv::ir::Parameter, name, kind, layout, space, isConst, imageKind, imageAccess, depthImage)
CLVERDICT_FIELDS(clv::builtins::PrintedPiece, text, literal, type, value)
CLVERDICT_FIELDS(clv::builtins::Printed, pieces, workItem)
CLVERDICT_FIELDS(clv::AllowedMemory, name, element, exact, loose, written, permuted, openBytes)
CLVERDICT_FIELDS(clv::PlannedTrial, trial, allowed, printed, spec, steps, mayNotEnd, isDeferred, sampled,
                 isAdded)
CLVERDICT_FIELDS(clv::Hazard, kind, line, message)
CLVERDICT_FIELDS(clv::TrialPlace, object, offset)
CLVERDICT_FIELDS(clv::Origin::Input, name, value, place)
CLVERDICT_FIELDS(clv::Origin::Error, ulps, allowedUlps)
CLVERDICT_FIELDS(clv::Origin, kernel, workItem, line, inputs, inputCount, operation, builtin, operationLine,
                 error)
CLVERDICT_FIELDS(clv::Plan, outlook, reason, heading, diagnostic, trials, workItems, coverage, checked,
                 observed, practical, sampled, recorded, hazards, origin, inputsHash)

CLVERDICT_FIELDS(clv::planner::Reading, facts, instructions, squaredMathLanes, requiredGroupSizes,
                 excessiveMemory, floats, hasLocalVariables, lookups)
CLVERDICT_FIELDS(clv::planner::PlanRequest, kernel, limits, seed, specs, fixedSteps, mostBytes, waivers,
                 variesSpecs, asksOriginOf, maySample)
CLVERDICT_FIELDS(clv::planner::DataRequest, files)
CLVERDICT_FIELDS(clv::planner::ParametersRequest, kernel)
CLVERDICT_FIELDS(clv::planner::StageRequest, plan)
CLVERDICT_FIELDS(clv::planner::CheckRequest, plan)
CLVERDICT_FIELDS(clv::planner::GrowRequest, plan, lengthensLoops)
CLVERDICT_FIELDS(clv::planner::SpirvTools, translator, validator)
CLVERDICT_FIELDS(clv::planner::SpirvRequest, source, languageVersion, spirvVersions, tools)
CLVERDICT_FIELDS(clv::planner::BitcodeRequest, module, languageVersion, tools)
CLVERDICT_FIELDS(clv::planner::Translation, bytes, lack, problem, log)
CLVERDICT_FIELDS(clv::planner::Reply, error, clangVersion, reading, plan, parameters, outline, rewritten,
                 traits, translation, build, files)

}  // namespace cereal

namespace clv::process {

template std::string encode(const planner::Request&);
template std::string encode(const planner::Reply&);
template planner::Request decode(const std::string&);
template planner::Reply decode(const std::string&);

}  // namespace clv::process
