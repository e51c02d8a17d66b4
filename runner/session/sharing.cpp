#include "runner/session/sharing.h"

#include <algorithm>
#include <deque>

#include "runner/session/cases.h"
#include "runner/source/templates/generated.h"

namespace clv::session {
namespace {

std::string sectionOf(const std::string& id) { return id.substr(0, id.find('/')); }

class SharedPrograms final : public TaskSource {
 public:
  explicit SharedPrograms(std::unique_ptr<TaskSource> tasks) : tasks_(std::move(tasks)) {}

  std::optional<Task> next() override {
    while (ready_.empty()) {
      std::optional<Task> task = tasks_->next();
      if (!task || (!filling_.empty() && filling_.front().unit.file != task->unit.file)) {
        for (Task& unfilled : filling_) ready_.push_back(std::move(unfilled));
        filling_.clear();
      }
      if (!task) break;
      for (size_t i = 0; i < task->unit.members.size(); ++i) place(*task, i);
      if (task->unit.members.empty()) ready_.push_back(std::move(*task));
    }
    if (ready_.empty()) return std::nullopt;
    Task task = std::move(ready_.front());
    ready_.pop_front();
    return task;
  }

  uint64_t estimateSize() override { return tasks_->estimateSize(); }

 private:
  void place(const Task& from, size_t index) {
    const source::WorkUnit& origin = from.unit;
    const source::Member& member = origin.members[index];
    auto home = std::find_if(filling_.begin(), filling_.end(), [&](const Task& task) {
      return task.unit.options == origin.options && task.unit.features == origin.features &&
             task.devices == from.devices && sectionOf(task.unit.id) == sectionOf(member.id) &&
             !task.unit.specs.contains(member.kernel);
    });
    if (home == filling_.end()) {
      source::WorkUnit unit{.id = member.id,
                            .file = origin.file,
                            .path = origin.path,
                            .options = origin.options,
                            .features = origin.features};
      home = filling_.insert(home, {.unit = std::move(unit), .devices = from.devices});
    }
    home->unit.source += member.source;
    home->unit.specs[member.kernel] = specsFor(origin, member.kernel);
    home->unit.members.push_back(member);
    if (!from.recorded.empty()) home->recorded.push_back(from.recorded[index]);
    if (home->unit.members.size() < source::kCasesPerProgram) return;
    ready_.push_back(std::move(*home));
    filling_.erase(home);
  }

  std::unique_ptr<TaskSource> tasks_;
  std::vector<Task> filling_;
  std::deque<Task> ready_;
};

}  // namespace

std::unique_ptr<TaskSource> shareProgramsAmong(std::unique_ptr<TaskSource> tasks) {
  return std::make_unique<SharedPrograms>(std::move(tasks));
}

}  // namespace clv::session
