#include "runner/tools/record/layer/omission.h"

namespace clv::record {

std::string describe(Omission omission) {
  using enum Omission;
  switch (omission) {
    case ArgumentNotSeen: return "an argument was set through an extension";
    case ReleasedMemory: return "an argument's memory had been released";
    case Pipe: return "an argument is a pipe";
    case ImageFormat: return "an image has a format that clverdict does not know, or mipmaps or samples";
    case ImageSharesMemory: return "an image shares its memory with another argument";
    case Sampler: return "a sampler has a mode that clverdict does not know";
    case SystemPointer: return "a pointer argument is not into memory from clSVMAlloc";
    case StoredPointers: return "its memory holds pointers to shared virtual memory";
    case TooLarge: return "its memory is over " + std::to_string(kMostLaunchBytes >> 20) + " MiB";
    case RecordingFull: return "the recording's size limit (--max-size) left no room";
    case TooManyWaiting: return "too much memory was held for other launches, which waited for user events";
    case Unreadable: return "the driver would not read its memory back";
    case NeverStarted: return "the application ended before the launch started";
    case Refused: break;
  }
  return "the driver refused the launch";
}

}  // namespace clv::record
