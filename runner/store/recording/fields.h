// A recording's files as JSON text, and back. The only part that knows the fields' names.
//
// These are the fields of version 1. A reader ignores unknown ones, and files whose names start with a dot.
// Options and paths that are not UTF-8 are lists of byte values in place of strings.
//
// program.json, and a binary's file:
//   id                                the name of its folder
//   platform, device, driver_version  where it was first built
//   built                             false if no build of it was seen to succeed; may be left out if true
//   link_options                      those of clLinkProgram
//   units                             for each source: source (a hash), options, directory, includes, headers
//   includes, headers                 lists of name and data (a hash). A file's name is its absolute path,
//                                     and that of a header of clCompileProgram is the one in #include.
// kernel.json:
//   omissions                         why launches were left out, as sentences
// launch-*.json:
//   time                              of its enqueueing, in nanoseconds since 1970; it orders the launches
//   global, local, offset             a number for each dimension; local is null if the driver was to choose
//   memory                            its objects as it starts: data (a hash), size, and perhaps image
//   image                             kind, such as image1d_array; channel_order and channel_type, as the
//                                     API's numbers; and three numbers in size. An array's layers are its
//                                     last dimension, and texels are packed.
//   blank, requested                  whether all its memory is zero, and whether --keep asked for it
//   arguments                         one of these for each:
//     {"value": "07000000"}           its bytes, in hex
//     {"local": 64}                   local memory of this many bytes
//     {"sampler": 18}                 the sum of the CLK_ constants in Clang's header
//     {"memory": 0}                   the whole of this object
//     {"memory": 0, "offset": 1024, "size": 256}
//                                     a sub-buffer, or SVM from a pointer to the end of its allocation. The
//                                     object starts at a multiple of 4096 bytes of the parent, so the offset
//                                     keeps its alignment. Bytes that no argument shows are zero.
//     {"memory": null}                a null SVM pointer
//
// The API does not say what a parameter is, so a null buffer appears as a value of zeros, or as local memory
// of a pointer's size. The kernel's signature decides.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "runner/store/recording/recording.h"

namespace clv::store::recording {

// A launch, with what decides whether it stays when a later one competes with it.
struct StoredLaunch {
  RecordedLaunch recorded;   // each `file` is a bare hash
  uint64_t time = 0;         // nanoseconds since 1970
  bool isBlank = false;      // it has memory, and every byte of that is zero
  bool isRequested = false;  // the user asked for this one
  std::string fileName;      // set by the reader
};

// From a text to its hash, or back.
using TextMap = std::function<std::string(const std::string&)>;

std::string formatHead();
std::string formatProgram(const RecordedProgram& program, const TextMap& storeText);  // without its kernels
std::string formatKernel(const std::vector<std::string>& omissions);
std::string formatLaunch(const StoredLaunch& launch);

// These throw std::invalid_argument, with the cause.
void checkHead(const std::string& text);
RecordedProgram parseProgram(const std::string& text, const TextMap& loadText);
std::vector<std::string> parseKernel(const std::string& text);
StoredLaunch parseLaunch(const std::string& text);

}  // namespace clv::store::recording
