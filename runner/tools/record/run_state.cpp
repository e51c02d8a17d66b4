#include "runner/tools/record/run_state.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <set>
#include <system_error>

namespace clv::record {

void RunState::Unmap::operator()(RunState* state) const { munmap(state, sizeof *state); }

RunState::Mapping RunState::create(const std::string& file) {
  const int descriptor = ::open(file.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  // With holes in the file, a full disk would kill the application with SIGBUS.
  const int error = descriptor < 0 ? errno : posix_fallocate(descriptor, 0, sizeof(RunState));
  if (descriptor >= 0) close(descriptor);
  Mapping state = error == 0 ? open(file.c_str()) : nullptr;
  if (!state)
    throw std::system_error(error != 0 ? error : errno, std::generic_category(), "cannot write " + file);
  return state;
}

RunState::Mapping RunState::open(const char* file) {
  const int descriptor = ::open(file, O_RDWR | O_CLOEXEC);
  if (descriptor < 0) return nullptr;
  void* address = lseek(descriptor, 0, SEEK_END) == sizeof(RunState)
                      ? mmap(nullptr, sizeof(RunState), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
                      : MAP_FAILED;
  close(descriptor);
  return Mapping(address == MAP_FAILED ? nullptr : static_cast<RunState*>(address));
}

RunState::Text RunState::addText(std::string_view text) {
  const uint64_t start = textBytes_.fetch_add(text.size() + 1) + 1;
  if (start + text.size() >= texts_.size()) return 0;
  std::ranges::copy(text, texts_.begin() + start);
  return start;
}

// A wild write of the application's may have hit the state, so no index is trusted.
std::string RunState::textAt(Text text) const {
  if (text >= texts_.size()) return {};
  return {&texts_[text], strnlen(&texts_[text], texts_.size() - text)};
}

void RunState::addNote(NoteKind kind, std::string_view subject) {
  const uint64_t index = noteCount_++;
  if (index >= notes_.size()) return;
  notes_[index].subject = addText(subject);
  notes_[index].kind = kind;
}

std::vector<std::string> RunState::subjectsOf(NoteKind kind) const {
  std::set<std::string> subjects;
  for (const Note& note : notes_)
    if (note.kind == kind) subjects.insert(textAt(note.subject));
  return {subjects.begin(), subjects.end()};
}

RunState::OpenLaunch* RunState::openLaunch(Text kernel, uint64_t number, bool isKept) {
  const uint64_t ticket = ++launches_;
  OpenLaunch& entry = openLaunches_[ticket % openLaunches_.size()];
  if (uint64_t free = 0; !entry.ticket.compare_exchange_strong(free, ticket)) return nullptr;
  entry.number = number;
  entry.kernel = kernel;
  entry.process = getpid();
  entry.error = 0;
  entry.isKept = isKept;
  return &entry;
}

void RunState::closeLaunchesOf(int32_t process) {
  for (OpenLaunch& entry : openLaunches_)
    if (entry.ticket != 0 && entry.process == process && entry.error == 0) entry.ticket = 0;
}

std::vector<const RunState::OpenLaunch*> RunState::openLaunches() const {
  std::vector<std::pair<uint64_t, const OpenLaunch*>> byTicket;
  for (const OpenLaunch& entry : openLaunches_)
    if (const uint64_t ticket = entry.ticket; ticket != 0) byTicket.emplace_back(ticket, &entry);
  std::ranges::sort(byTicket);
  std::vector<const OpenLaunch*> entries;
  entries.reserve(byTicket.size());
  for (const auto& [ticket, entry] : byTicket) entries.push_back(entry);
  return entries;
}

}  // namespace clv::record
