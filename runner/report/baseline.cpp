#include "runner/report/baseline.h"

#include <sys/stat.h>

#include <cerrno>
#include <fstream>
#include <stdexcept>
#include <system_error>

#include "runner/text/text.h"

namespace clv::report {

std::string_view statusOf(judge::Verdict verdict) {
  if (verdict == judge::Verdict::Crash) return "Crash";
  if (verdict == judge::Verdict::Timeout) return "Timeout";
  return judge::isDriverFault(verdict) ? "Fail" : "";
}

Baseline::Baseline(std::istream& lines, const std::string& name) {
  int number = 0;
  for (std::string raw; std::getline(lines, raw);) {
    if (++number == 1 && raw.starts_with("\xEF\xBB\xBF")) raw.erase(0, 3);
    const std::string_view line = text::trimmed(raw);
    if (line.empty() || line.starts_with('#')) continue;
    const auto reject = [&](const std::string& why) {
      throw std::runtime_error(text::join({name, std::to_string(number), " " + why}, ":"));
    };
    const std::vector<std::string> fields = text::split(line, ",");
    if (fields.size() < 2) reject("expected `name,Status`");
    const std::string id(text::trimmed(fields[0])), status(text::trimmed(fields[1]));
    if (status == "Pass" || status == "Skip") continue;
    if (status != "Fail" && status != "Crash" && status != "Timeout")
      reject("the status must be Fail, Crash or Timeout, not " + status);
    if (!statuses_.emplace(id, status).second) reject(id + " is listed twice");
  }
}

Baseline Baseline::load(const std::string& path, const std::string& driver) {
  struct stat status {};
  const bool isFolder = stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
  const std::string name = isFolder ? path + "/" + driver + "/baseline.csv" : path;
  std::ifstream file(name);
  if (file) return {file, name};
  if (isFolder && errno == ENOENT) return {};
  throw std::system_error(errno, std::generic_category(), "cannot read the baseline " + name);
}

bool Baseline::expects(const std::string& id, judge::Verdict verdict) const {
  const auto found = statuses_.find(id);
  return found != statuses_.end() && found->second == statusOf(verdict);
}

}  // namespace clv::report
