// What `record` and the layer in each of the application's processes share. It is a mapped file, so that a
// launch costs no system call, and so that it outlasts a crash.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace clv::record {

// Holds the path of the file.
constexpr const char* kRunStateVariable = "CLVERDICT_RECORD_STATE";

// Something that the user should hear of, though the recording has no place for it.
enum class NoteKind : uint32_t {
  None,
  // With a kernel's name.
  UnknownBinary,
  IntermediateLanguage,
  UnknownProgram,
  UnusableName,
  // With a hash.
  RefusedBinary,
  // With a message.
  Trouble,
};

// All zeros when it is new. It holds no pointers, since each process maps it elsewhere.
class RunState {
 public:
  // A place in the state's own store of strings. 0 is the empty string.
  using Text = uint32_t;

  struct Request {
    Text kernel;
    uint64_t number;
  };
  struct Settings {
    Text folder;
    Text binaryCache;  // where the sources of binaries are kept for later recordings, if anywhere
    uint64_t launchesPerKernel, mostBytes;
    bool refusesBinaries;
    std::array<Request, 64> requests;
  };
  struct Note {
    std::atomic<NoteKind> kind;
    Text subject;
  };
  // A launch that was enqueued, and has not been seen to end well.
  struct OpenLaunch {
    std::atomic<uint64_t> ticket;  // its place among all launches, from 1; 0 if this entry is free
    uint64_t number;               // its place among its process's launches of kernels with this name, from 1
    Text kernel;
    int32_t process;
    int32_t error;  // if the driver ended it with one
    bool isKept;
  };

  struct Unmap {
    void operator()(RunState* state) const;
  };
  using Mapping = std::unique_ptr<RunState, Unmap>;
  static Mapping create(const std::string& file);  // throws std::system_error
  static Mapping open(const char* file);           // null if it cannot

  // When the store is full, this gives the empty string.
  Text addText(std::string_view text);
  std::string textAt(Text text) const;

  void addNote(NoteKind kind, std::string_view subject);
  std::vector<std::string> subjectsOf(NoteKind kind) const;  // sorted, each once

  // Counts the launch. Null if too many are open: the oldest are those that matter.
  OpenLaunch* openLaunch(Text kernel, uint64_t number, bool isKept);
  // For a process that ends in good order, without waiting for its launches.
  void closeLaunchesOf(int32_t process);
  std::vector<const OpenLaunch*> openLaunches() const;  // oldest first
  uint64_t launches() const { return launches_; }

  Settings settings;
  std::atomic<uint64_t> usedBytes;
  std::atomic<bool> wasLayerLoaded;

 private:
  std::atomic<uint64_t> launches_, textBytes_, noteCount_;
  std::array<Note, 1 << 12> notes_;
  std::array<OpenLaunch, 1 << 15> openLaunches_;
  std::array<char, 1 << 20> texts_;
};

}  // namespace clv::record
