#include "runner/tools/record/record.h"

#include <sys/prctl.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "runner/base/process/scratch.h"
#include "runner/base/text.h"
#include "runner/store/recording/writer.h"
#include "runner/tools/record/application.h"
#include "runner/tools/record/environment.h"
#include "runner/tools/record/run_state.h"
#include "runner/tools/record/summary.h"

namespace clv::record {
namespace {

namespace fs = std::filesystem;

// It is only a cache, so one that has grown large starts anew.
void trimBinaryCache(const fs::path& cache) {
  constexpr uint64_t kMostCachedBytes = uint64_t{256} << 20;
  if (cache.empty() || !store::isRecording(cache)) return;
  try {
    uint64_t bytes = 0;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(cache))
      if (entry.is_regular_file()) bytes += entry.file_size();
    if (bytes > kMostCachedBytes) fs::remove_all(cache);
  } catch (const fs::filesystem_error&) {
    // Another `record` is at work there.
  }
}

void setUp(RunState& state, const Request& request, const fs::path& binaryCache) {
  RunState::Settings& settings = state.settings;
  if (request.keep.size() > settings.requests.size())
    throw std::runtime_error("--keep can be given " + std::to_string(settings.requests.size()) +
                             " times at most");
  store::recording::create(request.folder);
  state.usedBytes = store::recording::Writer(request.folder).removeUnusedData();
  settings.folder = state.addText(fs::canonical(request.folder).string());
  settings.binaryCache = state.addText(binaryCache.string());
  settings.launchesPerKernel = request.launchesPerKernel;
  settings.mostBytes = request.mostMebibytes << 20;
  settings.refusesBinaries = request.refusesBinaries;
  for (size_t i = 0; i < request.keep.size(); ++i)
    settings.requests[i] = {state.addText(request.keep[i].kernel), request.keep[i].number};
}

}  // namespace

process::Death recordApplication(const Request& request, std::ostream& summary) {
  const process::ScratchFolder scratch;
  const std::string stateFile = scratch.path() + "/state";
  const RunState::Mapping state = RunState::create(stateFile);
  const Variables variables = variablesForApplication(stateFile);
  const fs::path binaryCache = binaryCacheFolder();
  trimBinaryCache(binaryCache);
  setUp(*state, request, binaryCache);

  const process::Death death = runApplication(request.command, variables);
  try {
    writeSummary(request, *state, store::recording::Writer(request.folder).removeUnusedData(), death,
                 summary);
  } catch (const std::exception& error) {
    summary << "clverdict: the recording is not usable: " << text::printableLine(error.what()) << '\n';
  }
  return death;
}

int endLike(const process::Death& death) {
  if (death.signal == 0) return death.exitStatus;
  prctl(PR_SET_DUMPABLE, 0);  // our core would replace the application's
  std::signal(death.signal, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, death.signal);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(death.signal);
  return 128 + death.signal;  // the first process of a container cannot signal itself
}

}  // namespace clv::record
